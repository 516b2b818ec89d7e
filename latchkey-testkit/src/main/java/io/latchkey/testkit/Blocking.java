package io.latchkey.testkit;

import java.io.IOException;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Waiting and I/O, with failures turned into {@link TestkitException}. */
final class Blocking {
    /** Long enough for a Sentinel's 30 s of TILT mode on a busy machine. */
    static final Duration PATIENCE = Duration.ofSeconds(60);

    private static final long LONGEST_PAUSE_MILLIS = 50;

    interface Call<T> {
        T get() throws IOException, InterruptedException;
    }

    interface Action {
        void run() throws IOException, InterruptedException;
    }

    private Blocking() {}

    static <T> T get(String what, Call<T> call) {
        try {
            return call.get();
        } catch (IOException e) {
            throw new TestkitException("Could not " + what + ": " + e.getMessage(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new TestkitException("Interrupted while trying to " + what, e);
        }
    }

    static void run(String what, Action action) {
        get(what, () -> {
            action.run();
            return true;
        });
    }

    /** Polls a condition. One that fails, as on a node that is still starting, counts as not yet true. */
    static void until(String what, BooleanSupplier condition) {
        long start = System.nanoTime();
        TestkitException lastFailure = null;
        for (long pause = 2; System.nanoTime() - start < PATIENCE.toNanos(); pause += 3) {
            try {
                if (condition.getAsBoolean()) {
                    return;
                }
            } catch (TestkitException e) {
                lastFailure = e;
            }
            long millis = Math.min(pause, LONGEST_PAUSE_MILLIS);
            run("wait until " + what, () -> Thread.sleep(millis));
        }
        throw new TestkitException("Waited " + PATIENCE.toSeconds() + " s in vain until " + what, lastFailure);
    }

    static Thread inBackground(String name, Runnable work) {
        Thread thread = new Thread(work, "testkit-" + name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }
}
