package io.latchkey.migration;

import static io.latchkey.migration.Shared.AMPLE;
import static io.latchkey.migration.Shared.OLD;
import static io.latchkey.migration.Shared.SERVER;
import static io.latchkey.migration.Shared.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.latchkey.Lease;
import io.latchkey.Lockable;
import io.latchkey.testkit.RedisNode;
import io.latchkey.testkit.RedisTopology;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.redisson.Redisson;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;

/** Nobody polls here and every TTL outlasts the wait, so only a message can end it. */
class WakeupTest {
    /** Both libraries and the bridge ask once more after subscribing, which must not pass for a wake-up. */
    private static final long SETTLE_MILLIS = 200;

    @RegisterExtension
    final Clients clients = new Clients();

    @ParameterizedTest
    @CsvSource({"REDISSON, plain", "REDISSON, {tag}", "SPRING_PUB_SUB, plain"})
    void eachSideWakesTheOther(OldLibrary library, String prefix) throws Exception {
        String name = prefix + Shared.newName();

        wakeEachOther(clients.connect(neverPolling(library)).lock(name), OLD.lock(library, name), SERVER, name);
    }

    @Test
    void alsoWithRedissonOnACluster() throws Exception {
        try (RedisTopology cluster = Shared.start(RedisTopology.cluster())) {
            Config config = new Config().setNettyThreads(2).setThreads(2);
            config.useClusterServers().addNodeAddress(cluster.uri()).setMasterConnectionMinimumIdleSize(1);
            RedissonClient redisson = Redisson.create(config);
            String name = Shared.newName();
            try (var client = clients.connect(cluster.uri(), neverPolling(OldLibrary.REDISSON))) {
                wakeEachOther(client.lock(name), OldLock.of(redisson.getLock(name)), cluster.primary(name), name);
            } finally {
                redisson.shutdown();
            }
        }
    }

    private static LegacyBridge neverPolling(OldLibrary library) {
        return library.bridge().with(settings -> settings.poll = Duration.ofHours(1));
    }

    private static void wakeEachOther(Lockable lock, OldLock old, RedisNode server, String name) throws Exception {
        assertThat(old.tryLock()).isTrue();
        CompletableFuture<Lease> ours = lock.acquireAsync(Duration.ofHours(1));
        eventually().until(() -> hasSubscriber(server, name));
        Thread.sleep(SETTLE_MILLIS);
        old.unlock();
        assertThat(ours).succeedsWithin(AMPLE);
        eventually().until(() -> !hasSubscriber(server, name));

        FutureTask<Boolean> theirs = new FutureTask<>(() -> {
            boolean isTaken = old.tryLock(Duration.ofHours(1));
            old.unlock();
            return isTaken;
        });
        Thread waiter = new Thread(theirs);
        waiter.start();
        eventually().until(() -> waiter.getState() == Thread.State.TIMED_WAITING);
        Thread.sleep(SETTLE_MILLIS);
        assertThat(theirs).isNotDone();
        ours.join().close();
        assertThat(theirs).succeedsWithin(AMPLE).isEqualTo(true);
    }

    private static boolean hasSubscriber(RedisNode server, String name) {
        return !server.call("PUBSUB", "CHANNELS", "*" + name + "*").equals(List.of());
    }
}
