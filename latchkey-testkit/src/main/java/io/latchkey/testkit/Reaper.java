package io.latchkey.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A shell that outlives this JVM to kill its children and delete its files, which no shutdown hook can promise. */
final class Reaper {
    private static @Nullable Reaper instance;

    private final Path root;
    private final Process shell;
    private final Set<String> pids = new HashSet<>();

    private Reaper() throws IOException {
        try (InputStream script = requireNonNull(Reaper.class.getResourceAsStream("reaper.sh"))) {
            root = Files.createTempDirectory("latchkey-testkit-").toAbsolutePath();
            shell = new ProcessBuilder(
                            "/bin/sh", "-c", new String(script.readAllBytes(), UTF_8), "reaper", root.toString())
                    .redirectOutput(Redirect.DISCARD)
                    .redirectError(Redirect.DISCARD)
                    .start();
        }
    }

    static synchronized Reaper get() {
        if (instance == null) {
            instance = Blocking.get("start /bin/sh (the test kit needs Linux or macOS)", Reaper::new);
        }
        return instance;
    }

    Path newFolder(String name) {
        return Blocking.get("create a folder", () -> Files.createTempDirectory(root, name + "-"));
    }

    synchronized void watch(Process process) {
        pids.add(Long.toString(process.pid()));
        publish();
        process.onExit()
                .thenRun(() -> FakeClock.cleanUpAfter(process.pid()))
                .whenComplete((done, failure) -> forget(process));
    }

    private synchronized void forget(Process process) {
        pids.remove(Long.toString(process.pid()));
        publish();
    }

    private void publish() {
        Blocking.run("reach the clean-up process", () -> {
            shell.getOutputStream().write((String.join(" ", pids) + "\n").getBytes(UTF_8));
            shell.getOutputStream().flush();
        });
    }

    static void delete(Path folder) {
        if (!Files.exists(folder)) {
            return;
        }
        Blocking.run("delete " + folder, () -> {
            try (Stream<Path> files = Files.walk(folder)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.deleteIfExists(file);
                }
            }
        });
    }
}
