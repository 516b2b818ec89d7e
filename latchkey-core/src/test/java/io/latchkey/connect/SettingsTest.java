package io.latchkey.connect;

import static io.latchkey.support.Rig.AMPLE;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.latchkey.Latchkey;
import io.latchkey.LatchkeyBuilder;
import io.latchkey.support.Rig;
import io.latchkey.support.SharedRedis;
import io.latchkey.testkit.RedisNode;
import io.latchkey.testkit.RedisTopology;
import io.lettuce.core.RedisURI;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.DefaultClientResources;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The builder's settings, where they work. */
class SettingsTest {
    private final RedisTopology redis = SharedRedis.STANDALONE.get();

    @AutoClose
    private final Rig rig = Rig.on(redis);

    @ParameterizedTest
    @EnumSource(names = {"STANDALONE", "SENTINEL"})
    void aDatabaseNumberKeepsLocksApart(SharedRedis topology) {
        try (Rig shared = Rig.on(topology.get(), Duration.ofSeconds(4))) {
            String inThree = shared.redis().uri().replaceFirst("#|$", "/3$0");

            shared.connect(inThree).lock("stock").run(AMPLE, () -> {
                assertThat(shared.connect(inThree).lock("stock").tryAcquire()).isEmpty();
                shared.connect().lock("stock").tryAcquire().orElseThrow().close();
            });
        }
    }

    @Test
    void aNamespaceKeepsLocksApartByLetterCaseButNotBySpaces() {
        String upper = rig.namespace().toUpperCase(Locale.ROOT);
        redis.initialize(upper);

        rig.connect().lock("stock").run(AMPLE, () -> {
            Latchkey same = rig.connect(builder -> builder.namespace(" " + rig.namespace() + "\r\n"));
            assertThat(same.lock("stock").tryAcquire()).isEmpty();
            rig.connect(builder -> builder.namespace(upper))
                    .lock("stock")
                    .tryAcquire()
                    .orElseThrow()
                    .close();
        });
    }

    @Test
    void aUriWorksAsItWasTypedOrPasted() {
        int port = redis.primary().port();

        rig.connect().lock("stock").run(AMPLE, () -> {
            for (String uri :
                    List.of(" REDIS://LocalHost:" + port + "/\r\n", "redis://127.0.0.1:" + port + "/0?timeout=5s")) {
                assertThat(rig.connect(uri).lock("stock").tryAcquire()).isEmpty();
            }
        });
    }

    @ParameterizedTest
    @EnumSource(names = {"SENTINEL", "CLUSTER"})
    void aDeadFirstSeedIsPassedOver(SharedRedis topology) {
        try (RedisTopology gone = RedisTopology.standalone().start();
                Rig shared = Rig.on(topology.get())) {
            RedisNode dead = gone.primary();
            dead.kill();
            LatchkeyBuilder builder = topology == SharedRedis.CLUSTER
                    ? shared.builder(dead.uri()).uri(shared.redis().uri())
                    : shared.builder(shared.redis().uri().replace("//", "//" + dead.host() + ":" + dead.port() + ", "));

            try (Latchkey client = builder.connect()) {
                Checks.assertTheyCoordinate(shared, client, shared.connect());
            }
        }
    }

    @Test
    void anyNodeOfAClusterLeadsToTheSameLocks() {
        try (Rig cluster = Rig.on(SharedRedis.CLUSTER.get())) {
            cluster.connect().lock("stock").run(AMPLE, () -> {
                for (RedisNode node : cluster.redis().nodes()) {
                    assertThat(cluster.connect(node.uri()).lock("stock").tryAcquire())
                            .isEmpty();
                }
            });
        }
    }

    @Test
    void theUsersOwnLettuceResourcesAreUsedAndOutliveTheClient() {
        AtomicInteger started = new AtomicInteger();
        ClientResources resources = DefaultClientResources.builder()
                .threadFactoryProvider(pool -> task -> {
                    started.addAndGet(pool.contains("EventLoop") ? 1 : 0);
                    return new Thread(task, pool);
                })
                .build();
        try {
            Latchkey first = rig.connect(builder -> builder.clientResources(resources));
            Latchkey second = rig.connect(builder -> builder.clientResources(resources));
            assertThat(started).hasPositiveValue();

            first.close();

            Checks.assertTheyCoordinate(rig, second, rig.connect(builder -> builder.clientResources(resources)));
            rig.close();
            assertThat(resources.eventExecutorGroup().isShuttingDown()).isFalse();
        } finally {
            resources.shutdown(0, 1, SECONDS);
        }
    }

    @Test
    void aLettuceUriCarriesItsClientName() {
        RedisURI uri = RedisURI.create(redis.uri());
        uri.setClientName(rig.namespace());

        try (Latchkey client =
                Latchkey.builder().uri(uri).namespace(rig.namespace()).connect()) {
            client.lock("stock").acquire(AMPLE).close();
            assertThat((String) rig.primary().call("CLIENT", "LIST")).contains("name=" + rig.namespace());
        }
    }
}
