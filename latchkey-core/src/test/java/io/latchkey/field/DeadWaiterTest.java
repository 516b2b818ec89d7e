package io.latchkey.field;

import static io.latchkey.contract.Caller.resultOf;
import static io.latchkey.contract.Caller.since;
import static io.latchkey.support.Rig.AMPLE;
import static org.assertj.core.api.Assertions.assertThat;

import io.latchkey.Latchkey;
import io.latchkey.Lease;
import io.latchkey.Lockable;
import io.latchkey.contract.Primitive;
import io.latchkey.contract.Stored;
import io.latchkey.support.Rig;
import io.latchkey.support.SharedRedis;
import io.latchkey.testkit.ChildJvm;
import io.latchkey.testkit.TcpProxy;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Waiters that died or stalled are passed over. All on default settings. */
@Isolated("The second that is promised leaves little room for other tests' load")
class DeadWaiterTest {
    private static final int WAITERS = 5;

    @ParameterizedTest(name = "killed: {0}")
    @ValueSource(booleans = {true, false})
    void fiveKilledOrFrozenWaitersDelayTheNextLiveOneByUnderASecond(boolean isKilled) {
        try (Rig rig = Rig.on(SharedRedis.STANDALONE.get());
                ChildJvm waiters = Peer.start(rig)) {
            Lease held = rig.connect().lock("stock").acquire(AMPLE);
            List<Primitive> kinds = List.of(
                    Primitive.LOCK,
                    Primitive.FAIR_LOCK,
                    Primitive.WRITE_LOCK,
                    Primitive.READ_LOCK,
                    Primitive.MULTI_LOCK);
            kinds.forEach(primitive -> Peer.queue(waiters, primitive, "stock"));
            Stored.awaitWaiters(rig, "stock", WAITERS);
            CompletableFuture<Lease> live = rig.connect().fairLock("stock").acquireAsync(AMPLE);
            Stored.awaitWaiters(rig, "stock", WAITERS + 1);

            if (isKilled) {
                waiters.kill();
            } else {
                waiters.freeze();
            }
            held.close();
            long releasedAt = System.nanoTime();

            Lease next = resultOf(live);
            assertThat(since(releasedAt)).isLessThan(Duration.ofSeconds(1));
            next.close();
        }
    }

    @Test
    void aWaiterThatWasPassedOverKeepsItsPlace() {
        try (Rig rig = Rig.on(SharedRedis.STANDALONE.get());
                TcpProxy proxy = TcpProxy.to(rig.primary())) {
            Latchkey stalling = rig.connect(proxy.uri());
            Lockable lock = rig.connect().fairLock("stock");
            Lease held = lock.acquire(AMPLE);
            CompletableFuture<Lease> first = stalling.fairLock("stock").acquireAsync(AMPLE);
            Stored.awaitWaiters(rig, "stock", 1);
            CompletableFuture<Lease> second = lock.acquireAsync(AMPLE);
            CompletableFuture<Lease> third = lock.acquireAsync(AMPLE);
            Stored.awaitWaiters(rig, "stock", 3);

            proxy.blackhole();
            // What it sent before the silence may still be on its way, and be granted.
            stalling.lock("other")
                    .tryAcquireAsync(Duration.ofMillis(200))
                    .handle((lease, failure) -> true)
                    .join();
            held.close();
            Lease overtaker = resultOf(second);
            proxy.restore();
            stalling.lock("other").acquire(AMPLE).close();
            overtaker.close();

            Lease resumed = resultOf(first);
            assertThat(third).isNotDone();
            resumed.close();
            resultOf(third).close();
            rig.assertNothingHeld();
        }
    }
}
