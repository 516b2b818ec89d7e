package io.latchkey.contract;

import static io.latchkey.support.Rig.AMPLE;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.function.Executable;

/** A call on a thread of its own. */
public final class Caller<T> {
    private final CompletableFuture<T> outcome = new CompletableFuture<>();
    private final Thread thread;
    private volatile Duration took = Duration.ZERO;

    private Caller(Callable<T> call) {
        thread = new Thread(() -> {
            long start = System.nanoTime();
            try {
                T result = call.call();
                took = since(start);
                outcome.complete(result);
            } catch (Exception | Error e) {
                took = since(start);
                outcome.completeExceptionally(e);
            }
        });
        thread.setDaemon(true);
    }

    public static <T> Caller<T> calling(Callable<T> call) {
        Caller<T> caller = new Caller<>(call);
        caller.thread.start();
        return caller;
    }

    public static Caller<Boolean> running(Executable task) {
        return calling(() -> {
            try {
                task.execute();
                return true;
            } catch (Exception | Error e) {
                throw e;
            } catch (Throwable e) {
                throw new AssertionError(e);
            }
        });
    }

    public static Duration since(long nanoTime) {
        return Duration.ofNanos(System.nanoTime() - nanoTime);
    }

    /** Waits for a future that must succeed. */
    public static <T> T resultOf(Future<T> future) {
        try {
            return future.get(2 * AMPLE.toSeconds(), SECONDS);
        } catch (ExecutionException e) {
            throw new AssertionError("The call failed: " + e.getCause(), e.getCause());
        } catch (InterruptedException | TimeoutException e) {
            throw new AssertionError("The call did not end", e);
        }
    }

    /** Waits for a future that must fail. */
    public static Throwable failureOf(CompletableFuture<?> future) {
        Throwable failure = resultOf(future.handle((result, thrown) -> thrown));
        assertThat(failure).as("the call's failure").isNotNull();
        return failure;
    }

    public T result() {
        return resultOf(outcome);
    }

    public Throwable failure() {
        return failureOf(outcome);
    }

    /** How long the call took, once it has ended. */
    public Duration took() {
        resultOf(outcome.handle((result, failure) -> true));
        return took;
    }

    public boolean isDone() {
        return outcome.isDone();
    }

    public void interrupt() {
        thread.interrupt();
    }
}
