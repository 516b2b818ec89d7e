package io.latchkey.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RedisNodeTest {
    @Test
    void restartsFromItsAofFromASnapshotAndEmpty() {
        try (RedisTopology redis = RedisTopology.standalone().appendOnly().start()) {
            RedisNode node = redis.primary();
            node.call("SET", "key", "old");
            Path snapshot = node.saveSnapshot();
            node.call("SET", "key", "new");

            node.restartFromAof();
            assertThat(node.call("GET", "key")).isEqualTo("new");
            node.restartFrom(snapshot);
            assertThat(node.call("GET", "key")).isEqualTo("old");
            node.restartFromAof();
            assertThat(node.call("GET", "key")).isEqualTo("old");
            node.restartEmpty();
            assertThat(node.call("GET", "key")).isNull();
        }
    }

    @Test
    void theWallClockJumpsBothWays() {
        assumeTrue(FakeClock.isAvailable(), FakeClock.REQUIREMENT);
        try (RedisTopology redis = RedisTopology.replicated().adjustableClock().start()) {
            RedisNode node = redis.primary();
            node.call("SET", "key", "value", "EX", "600");

            node.clockOffset(Duration.ofHours(1));
            assertThat(time(node)).isCloseTo(Instant.now().plusSeconds(3600), within(10, ChronoUnit.SECONDS));
            assertThat(node.call("GET", "key")).isNull();

            node.clockOffset(Duration.ofHours(-1));
            assertThat(time(node)).isCloseTo(Instant.now().minusSeconds(3600), within(10, ChronoUnit.SECONDS));

            node.kill();
            await().until(() -> !Files.exists(Path.of("/dev/shm/faketime_shm_" + node.pid())));
        }
    }

    @Test
    void passwordsAreTakenAsTyped() throws IOException {
        String password = "p@ss \"wörd\"\n#/:+%";
        try (RedisTopology redis = RedisTopology.standalone()
                        .password(password)
                        .user("app", password, "~app:* +get")
                        .start();
                RespConnection client =
                        new RespConnection("127.0.0.1", redis.primary().port(), null, Duration.ofSeconds(10))) {
            assertThat(URI.create(redis.uri()).getUserInfo()).isEqualTo(":" + password);
            assertThat(URI.create(redis.uri("app", password)).getUserInfo()).isEqualTo("app:" + password);
            assertThatThrownBy(() -> client.call("GET", "key")).hasMessageStartingWith("NOAUTH");
            assertThat(client.call("AUTH", password)).isEqualTo("OK");
            assertThat(client.call("AUTH", "app", password)).isEqualTo("OK");
            assertThatThrownBy(() -> client.call("GET", "key")).hasMessageStartingWith("NOPERM");
        }
    }

    @Test
    void runsUnderACommandPrefix(@TempDir Path folder) {
        Path marker = folder.resolve("marker");
        Host host = new Host("127.0.0.1", List.of("sh", "-c", "echo $$ >\"$0\"; exec \"$@\"", marker.toString()));
        try (RedisTopology redis =
                RedisTopology.standalone().hosts(index -> host).start()) {
            assertThat(marker).hasContent(redis.primary().info("process_id"));
        }
    }

    @Test
    void aBadConfigurationLineIsReportedWithTheServersLog() {
        assertThatThrownBy(RedisTopology.standalone().config("no-such-setting 1")::start)
                .isInstanceOf(TestkitException.class)
                .hasMessageContaining("no-such-setting");
    }

    @Test
    void aMissingServerIsReportedWithWhatToInstall() {
        assertThatThrownBy(() -> ServerBinary.find(Map.of("PATH", "/nonexistent")))
                .hasMessageContaining("apt-get install redis-server");
        assertThatThrownBy(() -> ServerBinary.find(Map.of(ServerBinary.VARIABLE, "/nonexistent")))
                .hasMessageContaining("LATCHKEY_REDIS_SERVER is '/nonexistent'");
    }

    @Test
    void aFaultThatCannotBeStagedIsRefusedAtOnce() {
        try (RedisTopology redis = RedisTopology.standalone().start()) {
            RedisNode node = redis.primary();
            assertThatThrownBy(node::restartFromAof).hasMessageContaining("appendOnly()");
            assertThatThrownBy(() -> node.clockOffset(Duration.ZERO)).hasMessageContaining("adjustableClock()");
            assertThatThrownBy(node::lag).hasMessageContaining("only a replica");
            assertThatThrownBy(redis::failover).hasMessageContaining("no running replica");
            assertThatThrownBy(() -> redis.migrateSlot("key")).hasMessageContaining("Cluster");
            assertThatThrownBy(() -> node.restartFrom(Path.of("absent.rdb"))).hasMessageContaining("absent.rdb");
            assertThat(node.call("PING")).isEqualTo("PONG");
        }
    }

    private static Instant time(RedisNode node) {
        return Instant.ofEpochSecond(Long.parseLong((String) ((List<?>) node.call("TIME")).get(0)));
    }
}
