package io.latchkey.faults;

import static io.latchkey.faults.Scenario.DEFAULT_LEASE;
import static io.latchkey.faults.Scenario.PULSE;
import static io.latchkey.faults.Scenario.SHORT_LEASE;
import static io.latchkey.testkit.RedisTopology.standalone;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;

@Execution(CONCURRENT)
class ClientFaultTest {
    @Test
    void aHolderFrozenPastItsLeaseKnowsOnWaking() {
        Scenario.run(standalone(), SHORT_LEASE, s -> {
            try (RemoteHolder remote = new RemoteHolder(s, SHORT_LEASE, UnaryOperator.identity())) {
                Hold hold = remote.acquire();
                remote.freeze();
                s.contend();
                s.newcomer();
                s.awaitTakeover();

                // With Redis frozen, it can only know by its own clock.
                s.primary().freeze();
                assertThat(remote.thaw()).as("valid on waking").isFalse();
                s.primary().thaw();
                s.await(hold::isKnownToBeOver);
                remote.acquire();
                remote.release();
            }
        });
    }

    @Test
    void aKilledHoldersLockComesBackAfterALease() {
        Scenario.run(standalone(), SHORT_LEASE, s -> {
            try (RemoteHolder remote = new RemoteHolder(s, SHORT_LEASE, UnaryOperator.identity())) {
                remote.acquire();
                remote.kill();
                long killedAt = System.nanoTime();
                s.contend();
                s.newcomer();
                s.awaitTakeover();
                assertThat(Duration.ofNanos(System.nanoTime() - killedAt)).isLessThan(SHORT_LEASE.multipliedBy(2));
            }
        });
    }

    /** Redis goes on hearing it, so its member outlives its lease. */
    @Test
    void aHolderThatGetsNoRepliesIsToldFirst() {
        Scenario.run(standalone(), SHORT_LEASE, s -> {
            s.hold();
            s.holder.wiring().to(s.primary()).dropReplies();
            s.newcomer();
            s.awaitTakeover();
        });
    }

    @Test
    void singleLostRepliesCostNothing() {
        Scenario.run(standalone(), DEFAULT_LEASE, s -> {
            s.hold();
            s.newcomer();
            for (int i = 0; i < 5; i++) {
                for (Party party : List.of(s.holder, s.rival)) {
                    s.await(party.wiring().to(s.primary()).dropReplyTo(PULSE)::isDone);
                }
            }
            s.awaitGrantsToAll(PULSE);
            s.assertHolderKeptTheLock();
        });
    }
}
