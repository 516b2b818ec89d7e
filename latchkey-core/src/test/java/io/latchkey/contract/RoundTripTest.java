package io.latchkey.contract;

import static io.latchkey.contract.Caller.resultOf;
import static io.latchkey.support.Rig.AMPLE;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import io.latchkey.Latchkey;
import io.latchkey.Lease;
import io.latchkey.Lockable;
import io.latchkey.support.Rig;
import io.latchkey.testkit.RedisExtension;
import io.latchkey.testkit.RedisTopology;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What calls cost, counted by a server that serves nobody else. */
class RoundTripTest {
    @RegisterExtension
    static final RedisExtension redis = RedisExtension.of(RedisTopology.standalone());

    // Heartbeats are minutes apart, so they are not counted.
    private final Rig rig = Rig.on(redis.topology(), Duration.ofHours(1));
    private final Latchkey client = rig.connect();

    @BeforeEach
    void theJoinHasSettled() {
        Stored.awaitCalm(rig);
    }

    @AfterEach
    void nothingLeaked() {
        try (rig) {
            rig.assertNothingHeld();
        }
    }

    private long count(String command, Runnable action) {
        long before = Stored.calls(rig.primary(), command);
        action.run();
        return Stored.calls(rig.primary(), command) - before;
    }

    private long roundTrips(Runnable action) {
        return count("evalsha", action);
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "MULTI_LOCK")
    void anAcquireAndItsReleaseAreOneEach(Primitive primitive) {
        Lockable lock = primitive.of(client, "stock");
        lock.acquire(AMPLE).close();

        assertThat(roundTrips(() -> lock.acquire(AMPLE).close())).isEqualTo(2);
    }

    @ParameterizedTest
    @EnumSource
    void factoriesReentriesAndValidityChecksAreFree(Primitive primitive) {
        primitive.of(client, "stock").run(AMPLE, outer -> {
            long cost = roundTrips(() -> {
                primitive.of(client, "unused").withMaxHold(AMPLE).asLock();
                Style.SCOPED.hold(primitive.of(client, "stock"), AMPLE, inner -> outer.ensureValid());
                Style.JDK_LOCK.hold(primitive.of(client, "stock"), AMPLE, inner -> outer.ensureValid());
            });

            assertThat(cost).isZero();
        });
    }

    @Test
    void aThousandNamesTakeAFew() {
        Lockable all = client.multiLock(
                IntStream.range(0, 1000).mapToObj(i -> "seat:" + i).toList());
        List<Lease> held = new ArrayList<>();

        long toAcquire = roundTrips(() -> held.add(all.acquire(AMPLE)));
        assertThat(rig.busyFields()).hasSize(1000);
        long toRelease = roundTrips(held.get(0)::close);

        // Five if the caller outruns the replies. A quick Redis gets more batches, and smaller ones.
        assertThat(List.of(toAcquire, toRelease))
                .allSatisfy(trips -> assertThat(trips).isBetween(1L, 20L));
    }

    @Test
    void aLockIsHandedOverLocallyAndAFairLockIsNot() {
        int waiters = 1000;

        assertThat(roundTripsToServe(client.lock("stock"), waiters)).isLessThan(waiters / 4);
        assertThat(roundTripsToServe(client.fairLock("stock"), waiters)).isGreaterThanOrEqualTo(waiters);
    }

    private long roundTripsToServe(Lockable lock, int waiters) {
        Lease first = lock.acquire(AMPLE);
        List<CompletableFuture<Long>> turns = Stream.generate(
                        () -> lock.callAsync(AMPLE, lease -> completedFuture(lease.token())))
                .limit(waiters)
                .toList();
        return roundTrips(() -> {
            first.close();
            assertThat(turns.stream().map(Caller::resultOf).toList()).isSorted().doesNotHaveDuplicates();
        });
    }

    @Test
    void waitersBehindTheFirstShareARoundTrip() {
        int waiters = 100;
        Lease held = rig.connect().lock("stock").acquire(AMPLE);
        List<CompletableFuture<Long>> turns = new ArrayList<>();

        long trips = roundTrips(() -> {
            while (turns.size() < waiters) {
                turns.add(client.lock("stock").callAsync(Duration.ofDays(1), lease -> completedFuture(lease.token())));
                // Time for a round trip each, if they made one.
                LockSupport.parkNanos(2_000_000);
            }
        });

        Stored.awaitWaiters(rig, "stock", waiters);
        held.close();
        assertThat(turns.stream().map(Caller::resultOf).toList()).isSorted();
        assertThat(trips).isLessThan(waiters / 4);
    }

    @Test
    void nothingIsPublishedUnlessSomebodyWaits() {
        Latchkey other = rig.connect();

        assertThat(count("publish", () -> {
                    for (Primitive primitive : Primitive.values()) {
                        primitive.of(client, "stock").run(AMPLE, () -> {
                            assertThat(primitive.rival(other, "stock").tryAcquire())
                                    .isEmpty();
                        });
                    }
                }))
                .isZero();

        Lease held = client.lock("stock").acquire(AMPLE);
        CompletableFuture<Lease> waiter = other.lock("stock").acquireAsync(AMPLE);
        Stored.awaitWaiters(rig, "stock", 1);
        assertThat(count("publish", held::close)).isOne();
        resultOf(waiter).close();
    }
}
