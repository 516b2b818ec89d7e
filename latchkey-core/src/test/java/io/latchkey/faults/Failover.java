package io.latchkey.faults;

import io.latchkey.testkit.RedisTopology;
import io.latchkey.testkit.TopologyBuilder;

/** Who replaces a primary. */
enum Failover {
    SENTINEL,
    CLUSTER;

    TopologyBuilder topology() {
        return (this == SENTINEL ? RedisTopology.sentinel() : RedisTopology.cluster()).replicas(1);
    }
}
