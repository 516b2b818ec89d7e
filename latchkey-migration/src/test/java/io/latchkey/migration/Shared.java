package io.latchkey.migration;

import io.latchkey.testkit.RedisNode;
import io.latchkey.testkit.RedisTopology;
import io.latchkey.testkit.TopologyBuilder;
import java.time.Duration;
import java.util.UUID;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** The server and the old client that serve the whole run. Tests share them by name, and must not break them. */
final class Shared {
    /** For waits that are expected to end early. Shorter than any old key's TTL. */
    static final Duration AMPLE = Duration.ofSeconds(25);

    static final RedisTopology REDIS = start(RedisTopology.standalone());
    static final RedisNode SERVER = REDIS.primary();
    static final OldClient OLD = new OldClient(REDIS.uri());

    private Shared() {}

    static RedisTopology start(TopologyBuilder builder) {
        // A busy machine must not look like a failed node.
        RedisTopology topology = builder.failureTimeout(Duration.ofSeconds(30)).start();
        topology.initialize("default");
        return topology;
    }

    static String newName() {
        return "lock-" + UUID.randomUUID();
    }

    static boolean exists(String key) {
        return SERVER.call("EXISTS", key).equals(1L);
    }

    static ConditionFactory eventually() {
        return Awaitility.await().atMost(AMPLE).pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(10));
    }
}
