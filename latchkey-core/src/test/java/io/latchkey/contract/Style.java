package io.latchkey.contract;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.latchkey.Lease;
import io.latchkey.LockTimeoutException;
import io.latchkey.Lockable;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.locks.Lock;
import java.util.function.Consumer;

/** Every way to use a {@link Lockable}, behind one blocking method, so that a scenario is written once. */
public enum Style {
    BLOCKING {
        @Override
        public void hold(Lockable lock, Duration wait, Consumer<Optional<Lease>> work) {
            try (Lease lease = lock.acquire(wait)) {
                work.accept(Optional.of(lease));
            }
        }
    },
    ASYNC {
        @Override
        public void hold(Lockable lock, Duration wait, Consumer<Optional<Lease>> work) {
            CompletableFuture<Lease> pending = lock.acquireAsync(wait);
            Lease lease = await(pending, () -> {
                if (!pending.cancel(false)) {
                    pending.thenAccept(Lease::closeAsync);
                }
            });
            try {
                work.accept(Optional.of(lease));
            } finally {
                join(lease.closeAsync());
            }
        }
    },
    SCOPED {
        @Override
        public void hold(Lockable lock, Duration wait, Consumer<Optional<Lease>> work) {
            lock.run(wait, lease -> work.accept(Optional.of(lease)));
        }
    },
    ASYNC_SCOPED {
        @Override
        public void hold(Lockable lock, Duration wait, Consumer<Optional<Lease>> work) {
            CompletableFuture<Lease> started = new CompletableFuture<>();
            CompletableFuture<Boolean> ended = new CompletableFuture<>();
            CompletableFuture<Boolean> result = lock.callAsync(wait, lease -> {
                started.complete(lease);
                return ended;
            });
            result.exceptionally(started::completeExceptionally);
            Lease lease = await(started, () -> result.cancel(false));
            try {
                work.accept(Optional.of(lease));
                ended.complete(true);
            } catch (RuntimeException | Error e) {
                ended.completeExceptionally(e);
            }
            join(result);
        }
    },
    JDK_LOCK {
        @Override
        public void hold(Lockable lock, Duration wait, Consumer<Optional<Lease>> work) {
            Lock view = lock.asLock();
            try {
                if (!view.tryLock(wait.toNanos(), NANOSECONDS)) {
                    throw new LockTimeoutException("tryLock was false");
                }
            } catch (InterruptedException e) {
                throw new CancellationException();
            }
            try {
                work.accept(Optional.empty());
            } finally {
                view.unlock();
            }
        }
    };

    /**
     * Acquires, runs the work on this thread, and releases. Busy is a {@link LockTimeoutException}. An interrupt gives up
     * the wait in this style's own way. The work gets the lease if the style shows one.
     */
    public abstract void hold(Lockable lock, Duration wait, Consumer<Optional<Lease>> work);

    private static <T> T await(CompletableFuture<T> future, Runnable giveUp) {
        try {
            return future.get();
        } catch (InterruptedException e) {
            giveUp.run();
            throw new CancellationException();
        } catch (ExecutionException e) {
            return join(future);
        }
    }

    private static <T> T join(CompletableFuture<T> future) {
        try {
            return future.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw (RuntimeException) e.getCause();
        }
    }
}
