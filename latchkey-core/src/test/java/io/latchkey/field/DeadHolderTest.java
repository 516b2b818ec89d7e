package io.latchkey.field;

import static io.latchkey.contract.Caller.since;
import static io.latchkey.support.Rig.AMPLE;
import static io.latchkey.support.Rig.eventually;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.latchkey.Latchkey;
import io.latchkey.Lease;
import io.latchkey.UnavailableException;
import io.latchkey.contract.Caller;
import io.latchkey.contract.Primitive;
import io.latchkey.support.Rig;
import io.latchkey.support.SharedRedis;
import io.latchkey.testkit.ChildJvm;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** The dead do not block the living for long. All on default settings. */
@Isolated("The twelve seconds that are promised leave little room for other tests' load")
class DeadHolderTest {

    @Test
    void whatAKilledOrFrozenHolderHadIsFreeWithinTwelveSecondsAndTheLivingKeepTheirs() {
        try (Rig rig = Rig.on(SharedRedis.STANDALONE.get());
                ChildJvm killed = Peer.start(rig);
                ChildJvm frozen = Peer.start(rig)) {
            Latchkey survivor = rig.connect();
            Latchkey next = rig.connect();
            Lease permit = survivor.semaphore("pool", 3).acquire(AMPLE);
            Lease reading = survivor.readWriteLock("book").read().acquire(AMPLE);
            Peer.hold(killed, Primitive.TWO_OF_THREE_PERMITS, "pool");
            Peer.hold(killed, Primitive.READ_LOCK, "book");
            Peer.hold(killed, Primitive.LOCK, "abandoned");
            List<CompletableFuture<Boolean>> takeOvers = new ArrayList<>();
            for (ChildJvm holder : List.of(killed, frozen)) {
                for (Primitive primitive : Primitive.values()) {
                    String name = primitive + "-" + holder.pid();
                    long token = Peer.hold(holder, primitive, name);
                    takeOvers.add(primitive
                            .rival(next, name)
                            .callAsync(Duration.ofMinutes(1), lease -> completedFuture(lease.token() > token)));
                }
            }

            killed.kill();
            frozen.freeze();
            long diedAt = System.nanoTime();

            eventually()
                    .pollInterval(Duration.ofMillis(200))
                    .untilAsserted(() -> assertThatThrownBy(
                                    () -> next.lock("LOCK-" + killed.pid()).tryAcquire())
                            .as("a silent holder is not busy")
                            .isInstanceOf(UnavailableException.class)
                            .hasMessageContaining("gone silent"));
            assertThat(takeOvers).noneMatch(CompletableFuture::isDone);
            assertThat(takeOvers.stream().map(Caller::resultOf)).containsOnly(true);
            assertThat(since(diedAt)).isBetween(Duration.ofSeconds(9), Duration.ofSeconds(12));

            next.semaphore("pool", 3).permits(2).tryAcquire().orElseThrow().close();
            assertThat(next.semaphore("pool", 3).permits(3).tryAcquire()).isEmpty();
            assertThat(next.readWriteLock("book").write().tryAcquire()).isEmpty();
            permit.close();
            reading.close();
            next.readWriteLock("book").write().tryAcquire().orElseThrow().close();
            rig.assertNothingHeld();
        }
    }
}
