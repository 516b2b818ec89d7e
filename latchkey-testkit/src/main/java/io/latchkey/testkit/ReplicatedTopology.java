package io.latchkey.testkit;

import java.util.List;

/** A primary with any number of replicas, which the kit itself promotes, as a managed service would. */
final class ReplicatedTopology extends RedisTopology {
    private volatile int primaryIndex;

    ReplicatedTopology(Settings settings) {
        super(settings);
    }

    @Override
    String uriWith(String userInfo) {
        return settings.scheme() + "://" + userInfo + primary();
    }

    @Override
    void boot() {
        // A replica that finds no primary waits a second before it tries again.
        startTogether(List.of(primary()));
        startTogether(replicas());
    }

    @Override
    List<String> roleLines(RedisNode node) {
        return Replication.configLines(node, primary());
    }

    @Override
    RedisNode primaryOf(RedisNode node) {
        return shardOf(node).get(primaryIndex);
    }

    @Override
    void beginFailover(RedisNode primary, RedisNode candidate) {
        candidate.call("REPLICAOF", "NO", "ONE");
        primaryIndex = nodes().indexOf(candidate);
        settle();
    }

    @Override
    boolean isAnnounced(RedisNode primary) {
        return true;
    }

    @Override
    boolean settle() {
        RedisNode primary = primary();
        replicasOf(primary).stream().filter(RedisNode::isRunning).forEach(node -> Replication.follow(node, primary));
        return true;
    }
}
