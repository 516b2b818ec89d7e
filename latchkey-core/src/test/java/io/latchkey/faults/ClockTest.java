package io.latchkey.faults;

import static io.latchkey.faults.Scenario.DEFAULT_LEASE;
import static io.latchkey.faults.Scenario.LOCK;
import static io.latchkey.faults.Scenario.SHORT_LEASE;
import static io.latchkey.faults.Scenario.sleep;
import static io.latchkey.testkit.RedisTopology.replicated;
import static io.latchkey.testkit.RedisTopology.standalone;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import io.latchkey.testkit.FakeClock;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Execution(CONCURRENT)
class ClockTest {
    private static final Duration HOUR = Duration.ofHours(1);

    @BeforeEach
    void needsAFakeClock() {
        assumeTrue(FakeClock.isAvailable(), FakeClock.REQUIREMENT);
    }

    @ParameterizedTest(name = "by {0} h")
    @ValueSource(ints = {1, -1})
    void theServersClockJumps(int hours) {
        Scenario.run(standalone().adjustableClock(), DEFAULT_LEASE, s -> {
            s.hold();
            s.strikeWithNewcomerFirst(() -> s.primary().clockOffset(Duration.ofHours(hours)));
            s.assertHolderKeptTheLock();
        });
    }

    @Test
    void aJumpDoesNotExpireAHolderThatIsCutOffBeforeItKnows() {
        Scenario.run(standalone().adjustableClock(), SHORT_LEASE, s -> {
            s.hold();
            s.cutOff(s.holder);
            s.primary().clockOffset(HOUR);
            s.awaitTakeover();
        });
    }

    @Test
    void tokensRiseWhenEveryMemberDiedAndTheNewPrimaryIsBehind() {
        Scenario.run(replicated().adjustableClock(), SHORT_LEASE, s -> {
            s.replica().clockOffset(HOUR.negated());
            s.replica().lag();
            sleep(Duration.ofSeconds(1));
            s.hold();
            s.cutOff(s.holder);
            s.cutOff(s.rival);
            s.primary().kill();
            s.moveEndpoint(s.redis.failover());
            s.newcomer();
            s.awaitTakeover();
        });
    }

    /** The only survivor last heard from Redis more than a recovery's length before the holder's grant. */
    @Test
    void tokensRiseWhenTheHolderDiedWithAllDataAndTheClockIsBehind() {
        Scenario.run(standalone().adjustableClock(), SHORT_LEASE, s -> {
            s.cutOff(s.rival);
            sleep(SHORT_LEASE.plusSeconds(1));
            s.hold();
            s.cutOff(s.holder);
            s.primary().kill();
            s.primary().clockOffset(HOUR.negated());
            s.primary().restartEmpty();
            s.rival.wiring().restore();
            s.awaitTakeover();
        });
    }

    @ParameterizedTest(name = "by {0} h")
    @ValueSource(ints = {1, -1})
    void aClientsClockIsSkewed(int hours) {
        Scenario.run(standalone(), SHORT_LEASE, s -> {
            s.holder.acquire(LOCK).release();
            try (RemoteHolder skewed =
                    new RemoteHolder(s, SHORT_LEASE, jvm -> jvm.clockOffset(Duration.ofHours(hours)))) {
                Hold hold = skewed.acquire();
                s.contend();
                s.newcomer();
                sleep(SHORT_LEASE.plusSeconds(1));
                assertThat(hold.isValid()).isTrue();
                skewed.release();
                s.awaitTakeover();
            }
        });
    }
}
