package io.latchkey.internal.engine;

/**
 * A partition's token counter as a clock, in microseconds: it jumps to each stamp that Redis sends, runs on by itself in
 * between, and never goes back. It runs a little slow, so that offering it to Redis never pushes a healthy counter ahead
 * of the server's time.
 */
final class TokenClock {
    private static final long NANOS_PER_TICK = 1008;

    private final long origin;
    private volatile long offset;

    TokenClock(long now) {
        origin = now;
    }

    /** Under the partition's guard. */
    void observe(long stamp, long now) {
        offset = Math.max(offset, stamp - ticks(now));
    }

    /** 0 until it has observed a stamp. */
    long read(long now) {
        long known = offset;
        return known == 0 ? 0 : known + ticks(now);
    }

    private long ticks(long now) {
        return (now - origin) / NANOS_PER_TICK;
    }
}
