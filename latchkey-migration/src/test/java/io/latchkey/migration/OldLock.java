package io.latchkey.migration;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.time.Duration;
import java.util.concurrent.locks.Lock;

/** A lock as old code uses it, from one thread. */
interface OldLock {
    boolean tryLock(Duration wait) throws InterruptedException;

    void unlock();

    default boolean tryLock() throws InterruptedException {
        return tryLock(Duration.ZERO);
    }

    static OldLock of(Lock lock) {
        return new OldLock() {
            @Override
            public boolean tryLock(Duration wait) throws InterruptedException {
                return lock.tryLock(wait.toMillis(), MILLISECONDS);
            }

            @Override
            public void unlock() {
                lock.unlock();
            }
        };
    }
}
