package io.latchkey.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.SAME_THREAD)
class RedisExtensionTest {
    @RegisterExtension
    static final RedisExtension redis = RedisExtension.of(RedisTopology.replicated());

    @RepeatedTest(2)
    void aSharedTopologyIsHealedBeforeEachTest(RedisTopology topology) {
        assertThat(topology).isSameAs(redis.topology());
        assertThat(topology.primary().info("slave0")).contains("state=online");
        topology.replicas().get(0).kill();
        topology.primary().freeze();
    }

    @Test
    void closingLeavesNoProcessOrFolder() {
        RedisTopology topology = RedisTopology.sentinel().start();
        RedisNode primary = topology.primary();
        primary.freeze();
        topology.close();

        assertThat(topology.nodes()).noneMatch(RedisNode::isAlive);
        assertThat(topology.sentinels()).hasSize(3).noneMatch(RedisNode::isAlive);
        assertThat(primary.server().dataFolder().getParent()).doesNotExist();
    }
}
