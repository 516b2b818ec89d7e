package io.latchkey.testkit;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Moves the wall clock of a server or a child JVM with libfaketime. The monotonic clock is left alone. */
public final class FakeClock {
    /** Why {@link #isAvailable()} is false: the reason to give when skipping a test. */
    public static final String REQUIREMENT = "Moving a clock needs Linux and libfaketime: "
            + "'apt-get install libfaketime', 'dnf install libfaketime' or 'apk add libfaketime'";

    private FakeClock() {}

    /** Whether clocks can be moved on this machine. */
    public static boolean isAvailable() {
        return library().isPresent();
    }

    /** Follows the offset in a file, which {@link #set} may change at any time. */
    static Map<String, String> serverEnvironment(Path file) {
        if (!Files.exists(file)) {
            set(file, Duration.ZERO);
        }
        Map<String, String> environment = preload();
        // A shared jemalloc reads the clock as it starts, while libfaketime allocates: use the C library's malloc.
        environment.merge("LD_PRELOAD", ":libc.so.6", String::concat);
        environment.put("FAKETIME_TIMESTAMP_FILE", file.toString());
        environment.put("FAKETIME_NO_CACHE", "1");
        return environment;
    }

    static Map<String, String> fixedEnvironment(Duration offset) {
        Map<String, String> environment = preload();
        environment.put("FAKETIME", format(offset));
        return environment;
    }

    static void set(Path file, Duration offset) {
        Blocking.run("move a clock", () -> {
            Path draft = Files.writeString(file.resolveSibling("clock.new"), format(offset) + "\n");
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        });
    }

    /** Deletes what libfaketime leaves of a killed process, and would trip over when its id is used again. */
    static void cleanUpAfter(long pid) {
        Blocking.run("clean up after libfaketime", () -> {
            Files.deleteIfExists(Path.of("/dev/shm/faketime_shm_" + pid));
            Files.deleteIfExists(Path.of("/dev/shm/sem.faketime_sem_" + pid));
        });
    }

    private static Map<String, String> preload() {
        Path library = library().orElseThrow(() -> new TestkitException(REQUIREMENT));
        return new HashMap<>(Map.of(
                "LD_PRELOAD", library.toString(),
                "FAKETIME_DONT_FAKE_MONOTONIC", "1",
                // With this workaround on, a JVM's timed waits return at once.
                "FAKETIME_FORCE_MONOTONIC_FIX", "0"));
    }

    private static String format(Duration offset) {
        return String.format(Locale.ROOT, "%+.3f", offset.toMillis() / 1000.0);
    }

    private static Optional<Path> library() {
        return Stream.of("lib/x86_64-linux-gnu", "lib/aarch64-linux-gnu", "lib64", "lib", "local/lib")
                .map(folder -> Path.of("/usr", folder, "faketime", "libfaketimeMT.so.1"))
                .filter(Files::exists)
                .findFirst();
    }
}
