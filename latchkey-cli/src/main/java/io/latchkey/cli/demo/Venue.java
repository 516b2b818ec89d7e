package io.latchkey.cli.demo;

import io.latchkey.cli.common.Exit;
import io.latchkey.cli.common.Failure;
import io.latchkey.cli.common.Target;
import io.latchkey.testkit.RedisTopology;
import io.latchkey.testkit.TestkitException;
import io.latchkey.testkit.TopologyBuilder;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Where a sale's lock and stock are.
 *
 * @param namespace new for each sale, so that every key under it is the sale's own
 * @param servers those that were started for the sale; the first has the lock
 */
record Venue(String lockUri, String stockUri, @Nullable Path caFile, String namespace, List<RedisTopology> servers)
        implements AutoCloseable {
    private static final String LOCK = "LATCHKEY_DEMO_LOCK";
    private static final String STOCK = "LATCHKEY_DEMO_STOCK";
    private static final String CA_FILE = "LATCHKEY_DEMO_CA_FILE";
    private static final String NAMESPACE = "LATCHKEY_DEMO_NAMESPACE";

    static Venue at(String uri, @Nullable Path caFile) {
        return new Venue(uri, uri, caFile, newNamespace(), List.of());
    }

    static Venue standalone() {
        RedisTopology redis = start(RedisTopology.standalone());
        return new Venue(redis.uri(), redis.uri(), null, newNamespace(), List.of(redis));
    }

    static Venue sentinel() {
        RedisTopology locks = start(RedisTopology.sentinel());
        RedisTopology stock = start(RedisTopology.standalone());
        return new Venue(locks.uri(), stock.uri(), null, newNamespace(), List.of(locks, stock));
    }

    static Venue fromEnvironment() {
        return new Venue(
                Target.variable(LOCK).orElseThrow(),
                Target.variable(STOCK).orElseThrow(),
                Target.variable(CA_FILE).map(Path::of).orElse(null),
                Target.variable(NAMESPACE).orElseThrow(),
                List.of());
    }

    private static RedisTopology start(TopologyBuilder topology) {
        try {
            return topology.start();
        } catch (TestkitException e) {
            throw new Failure(Exit.UNAVAILABLE, "The demo could not start Redis. " + e.getMessage());
        }
    }

    private static String newNamespace() {
        return "demo-" + UUID.randomUUID();
    }

    /** How sellers learn of it. Arguments would show a password in the process list. */
    Map<String, String> environment() {
        return Map.of(
                LOCK, lockUri, STOCK, stockUri, CA_FILE, caFile == null ? "" : caFile.toString(), NAMESPACE, namespace);
    }

    Target lock() {
        return new Target(List.of(lockUri), caFile);
    }

    Target stock() {
        return new Target(List.of(stockUri), caFile);
    }

    @Override
    public void close() {
        servers.forEach(RedisTopology::close);
    }
}
