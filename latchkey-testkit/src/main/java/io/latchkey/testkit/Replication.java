package io.latchkey.testkit;

import java.util.List;
import java.util.Map;

/** Reads and changes who replicates from whom. */
final class Replication {
    private Replication() {}

    static List<String> configLines(RedisNode node, RedisNode primary) {
        return node.equals(primary) ? List.of() : List.of("replicaof " + primary.host() + " " + primary.port());
    }

    static void follow(RedisNode replica, RedisNode primary) {
        replica.call("REPLICAOF", primary.host(), Integer.toString(primary.port()));
    }

    static boolean isPrimary(RedisNode node) {
        return "master".equals(node.probeInfo("replication").get("role"));
    }

    static boolean follows(RedisNode replica, RedisNode primary) {
        return Integer.toString(primary.port())
                .equals(replica.probeInfo("replication").get("master_port"));
    }

    /** Whether the primary lists the replica as online, and the replica has all that was written before this call. */
    static boolean isInSync(RedisNode replica, RedisNode primary) {
        Map<String, String> source = primary.probeInfo("replication");
        Map<String, String> copy = replica.probeInfo("replication");
        return source.values().stream().anyMatch(line -> line.contains(",port=" + replica.port() + ",state=online"))
                && "up".equals(copy.get("master_link_status"))
                && source.getOrDefault("master_replid", "").equals(copy.get("master_replid"))
                && offset(copy) >= offset(source);
    }

    static long offset(Map<String, String> info) {
        return Long.parseLong(info.getOrDefault("master_repl_offset", "0"));
    }
}
