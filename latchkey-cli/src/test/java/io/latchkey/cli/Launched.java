package io.latchkey.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The command as a process of its own. */
final class Launched implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofMinutes(2);

    private final Path out = Files.createTempFile("latchkey-out", ".txt");
    private final Path err = Files.createTempFile("latchkey-err", ".txt");
    private final Process process;

    Launched(Map<String, String> environment, String... args) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
        command.addAll(List.of(args));
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectOutput(out.toFile()).redirectError(err.toFile());
        builder.environment().keySet().removeIf(name -> name.startsWith("LATCHKEY_") && !name.endsWith("_SERVER"));
        builder.environment().putAll(environment);
        process = builder.start();
    }

    static Outcome toEnd(Map<String, String> environment, String input, String... args) throws Exception {
        try (Launched launched = new Launched(environment, args)) {
            return launched.finish(input);
        }
    }

    /** The rest of the first line that starts so. */
    String awaitLine(String prefix) throws IOException {
        await().atMost(PATIENCE).until(() -> !process.isAlive() || line(prefix).isPresent());
        // Read anew: the line may be the last thing that the process did.
        Optional<String> line = line(prefix);
        assertThat(line).as(Files.readString(err)).isPresent();
        return line.orElseThrow().substring(prefix.length());
    }

    private Optional<String> line(String prefix) throws IOException {
        return Files.readString(out)
                .lines()
                .filter(line -> line.startsWith(prefix))
                .findFirst();
    }

    void signal(String name) throws Exception {
        assertThat(new ProcessBuilder("/bin/sh", "-c", "kill -s " + name + " " + process.pid())
                        .start()
                        .waitFor())
                .isZero();
    }

    Outcome finish(String input) throws Exception {
        try (OutputStream stdin = process.getOutputStream()) {
            stdin.write(input.getBytes(UTF_8));
        }
        assertThat(process.waitFor(PATIENCE.toSeconds(), SECONDS)).isTrue();
        return new Outcome(process.exitValue(), Files.readString(out), Files.readString(err));
    }

    @Override
    public void close() throws IOException {
        process.destroyForcibly();
        Files.delete(out);
        Files.delete(err);
    }
}
