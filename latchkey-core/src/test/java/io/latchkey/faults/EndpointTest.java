package io.latchkey.faults;

import static io.latchkey.faults.Scenario.OUTLASTS_A_RESTART;
import static io.latchkey.faults.Scenario.SHORT_LEASE;
import static io.latchkey.testkit.RedisTopology.replicated;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import io.latchkey.testkit.RedisNode;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One address in front of a primary and its replica, as managed services have. */
@Execution(CONCURRENT)
class EndpointTest {
    @ParameterizedTest(name = "connections are cut: {0}")
    @ValueSource(booleans = {true, false})
    void theEndpointMovesAndTheOldPrimaryTurnsReadOnly(boolean cutsConnections) {
        Scenario.run(replicated(), OUTLASTS_A_RESTART, s -> {
            RedisNode endpoint = s.primary();
            s.replica().lag();
            s.hold();
            s.strikeWithNewcomerFirst(() -> {
                s.moveEndpoint(s.redis.failover());
                if (cutsConnections) {
                    List.of(s.holder, s.rival)
                            .forEach(party -> party.wiring().to(endpoint).cutAll());
                }
            });
            s.assertHolderKeptTheLock();
            assertThat(s.holder.recoveries()).isPositive();
        });
    }

    @Test
    void theEndpointMovesAndTheOldPrimaryGoesSilent() {
        Scenario.run(replicated(), SHORT_LEASE, s -> {
            s.replica().lag();
            s.hold();
            s.primary().freeze();
            s.strikeWithNewcomerFirst(() -> s.moveEndpoint(s.redis.failover()));
        });
    }
}
