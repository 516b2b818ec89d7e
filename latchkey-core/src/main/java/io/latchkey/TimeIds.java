package io.latchkey;

import java.time.Instant;
import java.util.concurrent.CompletableFuture;

/**
 * Positive 64-bit ids that sort by time: 41 bits of milliseconds since 2026-01-01T00:00Z (enough until 2095), 10 bits of
 * machine number and 12 of count. They rise within a client, at up to 4,096 a millisecond.
 *
 * <p>The machine number is a lease, taken on first use, and no id is made while it is not valid. The time follows the
 * namespace's fencing tokens and never the client's wall clock. So ids are unique wherever tokens rise: when a clock is set
 * back, when a machine number changes hands, and when Redis loses everything.
 *
 * <p>Interruption and futures work as for {@link Lockable}. Not to be implemented outside Latchkey, which may add methods.
 */
public interface TimeIds {
    /**
     * Makes an id. It blocks only to lease a machine number, for up to 1.4 leases.
     *
     * @throws UnavailableException if Redis grants none in that time, or all 1,024 are taken
     */
    long next();

    /** Like {@link #next()}, without blocking. */
    CompletableFuture<Long> nextAsync();

    /** When the id was made, by the server's clock. After that clock has been set back, it reads late for a while. */
    static Instant timeOf(long id) {
        return Instant.parse("2026-01-01T00:00:00Z").plusMillis(id >>> 22);
    }

    /** The machine number that made the id, from 0 to 1,023. */
    static int machineOf(long id) {
        return (int) (id >>> 12) & 1023;
    }
}
