package io.latchkey.field;

import static io.latchkey.contract.Caller.resultOf;
import static io.latchkey.support.Rig.AMPLE;
import static io.latchkey.support.Rig.eventually;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import io.latchkey.Latchkey;
import io.latchkey.Lease;
import io.latchkey.contract.Caller;
import io.latchkey.contract.Stored;
import io.latchkey.support.Rig;
import io.latchkey.support.SharedRedis;
import io.latchkey.testkit.ProxyConnection;
import io.latchkey.testkit.TcpProxy;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Pub/sub only shortens waits. */
class DoorbellTest {
    @AutoClose
    private final TcpProxy proxy = TcpProxy.to(SharedRedis.STANDALONE.get().primary());

    @Test
    void fiveThousandWaitsSurviveTheEndOfTheSubscriptionOnAsManyConnections() {
        try (Rig rig = Rig.on(SharedRedis.STANDALONE.get())) {
            Latchkey waiter = rig.connect(proxy.uri());
            List<String> names =
                    IntStream.range(0, 5000).mapToObj(i -> "seat:" + i).toList();
            Lease all = rig.connect().multiLock(names).acquire(AMPLE);
            List<CompletableFuture<Boolean>> waits = names.stream()
                    .map(name -> waiter.lock(name).callAsync(Duration.ofMinutes(1), lease -> completedFuture(true)))
                    .toList();
            Stored.awaitWaiters(rig, "seat:4999", 1);
            assertThat(proxy.connections()).hasSize(2);

            assertThat(proxy.cut(ProxyConnection::isSubscriber)).isOne();
            all.close();

            waits.forEach(Caller::resultOf);
            eventually().untilAsserted(() -> assertThat(proxy.connections()).hasSize(2));
            assertThat(proxy.connections())
                    .filteredOn(ProxyConnection::isSubscriber)
                    .hasSize(1);
            rig.assertNothingHeld();
        }
    }

    @Test
    void aWaiterWhoseRingIsLostIsAtMostAHeartbeatLate() {
        try (Rig rig = Rig.on(SharedRedis.STANDALONE.get())) {
            Latchkey waiter = rig.connect(proxy.uri());
            Latchkey holder = rig.connect();
            ProxyConnection doorbell = proxy.connections().stream()
                    .filter(ProxyConnection::isSubscriber)
                    .findAny()
                    .orElseThrow();
            doorbell.dropReplies();

            assertThat(delayOfTheNextGrant(rig, holder, waiter))
                    .isLessThan(rig.lease().dividedBy(10));
            rig.assertNothingHeld();
        }
    }

    @Test
    void aRingSparesTheWaiterItsNextPoll() {
        try (Rig rig = Rig.on(SharedRedis.STANDALONE.get())) {
            Latchkey waiter = rig.connect(proxy.uri());
            Latchkey holder = rig.connect();

            List<Duration> delays = Stream.generate(() -> delayOfTheNextGrant(rig, holder, waiter))
                    .limit(9)
                    .sorted()
                    .toList();

            // Without rings each round would start just after a poll, and wait nearly 250 ms for the next.
            assertThat(delays.get(4)).isLessThan(Duration.ofMillis(125));
            rig.assertNothingHeld();
        }
    }

    private static Duration delayOfTheNextGrant(Rig rig, Latchkey holder, Latchkey waiter) {
        Lease held = holder.lock("stock").acquire(AMPLE);
        CompletableFuture<Long> grantedAt =
                waiter.lock("stock").callAsync(AMPLE, lease -> completedFuture(System.nanoTime()));
        Stored.awaitWaiters(rig, "stock", 1);
        held.close();
        long releasedAt = System.nanoTime();
        return Duration.ofNanos(resultOf(grantedAt) - releasedAt);
    }
}
