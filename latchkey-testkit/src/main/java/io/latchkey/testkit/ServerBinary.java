package io.latchkey.testkit;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Stream;

/** Finds the server to run. */
final class ServerBinary {
    static final String VARIABLE = "LATCHKEY_REDIS_SERVER";

    private ServerBinary() {}

    static Path find(Map<String, String> environment) {
        String chosen = environment.getOrDefault(VARIABLE, "").strip();
        if (!chosen.isEmpty()) {
            if (!isProgram(Path.of(chosen))) {
                throw new TestkitException(VARIABLE + " is '" + chosen + "', which is not an executable file. "
                        + "Set it to the path of redis-server or valkey-server, or unset it.");
            }
            return Path.of(chosen).toAbsolutePath();
        }
        String[] folders = environment.getOrDefault("PATH", "").split(File.pathSeparator, -1);
        return Stream.of("redis-server", "valkey-server")
                .flatMap(name -> Arrays.stream(folders).map(folder -> Path.of(folder, name)))
                .filter(ServerBinary::isProgram)
                .findFirst()
                .orElseThrow(() -> new TestkitException("Neither redis-server nor valkey-server is on the PATH. "
                        + "Install one with 'apt-get install redis-server', 'dnf install valkey', 'apk add redis' or "
                        + "'brew install redis', or set " + VARIABLE + " to its path."))
                .toAbsolutePath();
    }

    private static boolean isProgram(Path path) {
        return Files.isRegularFile(path) && Files.isExecutable(path);
    }
}
