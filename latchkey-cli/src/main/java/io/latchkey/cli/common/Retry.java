package io.latchkey.cli.common;

import io.latchkey.UnavailableException;
import java.time.Duration;
import java.util.function.Supplier;

/** Sits out what passes by itself. */
public final class Retry {
    private static final Duration PAUSE = Duration.ofMillis(200);

    private Retry() {}

    /** Tries at least once, and starts no attempt after the deadline, a value of {@link System#nanoTime()}. */
    public static <T> T untilAvailable(long deadline, Supplier<T> attempt) throws InterruptedException {
        while (true) {
            try {
                return attempt.get();
            } catch (UnavailableException e) {
                if (deadline - System.nanoTime() <= PAUSE.toNanos()) {
                    throw e;
                }
                Thread.sleep(PAUSE.toMillis());
            }
        }
    }
}
