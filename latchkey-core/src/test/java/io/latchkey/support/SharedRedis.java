package io.latchkey.support;

import io.latchkey.testkit.RedisTopology;
import io.latchkey.testkit.TopologyBuilder;
import java.time.Duration;

/** Servers that start on first use and serve the whole run. Tests share them by namespace, and must not break them. */
public enum SharedRedis {
    STANDALONE,
    SENTINEL,
    CLUSTER;

    @SuppressWarnings("ImmutableEnumChecker") // set once
    private RedisTopology topology;

    public synchronized RedisTopology get() {
        if (topology == null) {
            TopologyBuilder builder = switch (this) {
                case STANDALONE -> RedisTopology.standalone();
                case SENTINEL -> RedisTopology.sentinel();
                case CLUSTER -> RedisTopology.cluster();
            };
            // A busy machine must not look like a failed node.
            topology = builder.failureTimeout(Duration.ofSeconds(30)).start();
        }
        return topology;
    }
}
