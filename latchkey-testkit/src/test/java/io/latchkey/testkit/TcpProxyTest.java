package io.latchkey.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class TcpProxyTest {
    @RegisterExtension
    final RedisExtension redis = RedisExtension.of(RedisTopology.standalone());

    private RedisNode node;
    private TcpProxy proxy;

    @BeforeEach
    void startProxy(RedisTopology topology) {
        node = topology.primary();
        proxy = topology.proxy();
    }

    @Test
    void delaysBothWays() throws IOException {
        proxy.delay(Duration.ofMillis(100));
        try (RespConnection client = connect()) {
            String large = "x".repeat(2_000_000);
            long start = System.nanoTime();
            assertThat(client.call("ECHO", large)).isEqualTo(large);
            assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(Duration.ofMillis(200));
        }
    }

    @Test
    void aBlackholeHoldsRequestsAndClosesUntilRestored() throws IOException {
        proxy.blackhole();
        try (RespConnection client = new RespConnection(proxy.host(), proxy.port(), null, Duration.ofMillis(200))) {
            assertThatThrownBy(() -> client.call("INCR", "count")).isInstanceOf(SocketTimeoutException.class);
        }
        assertThat(node.call("GET", "count")).isNull();

        proxy.restore();
        await().until(() ->
                "1".equals(node.call("GET", "count")) && proxy.connections().isEmpty());
    }

    @Test
    void losesOneReplyAfterItsCommandRan() throws IOException {
        CompletableFuture<Void> cut = proxy.dropReplyTo("计数");
        try (RespConnection client = connect()) {
            assertThat(client.call("PING")).isEqualTo("PONG");
            assertThatThrownBy(() -> client.call("INCR", "计数")).hasMessageContaining("closed");
        }
        assertThat(cut).succeedsWithin(Duration.ofSeconds(10));
        try (RespConnection client = connect()) {
            assertThat(client.call("INCR", "计数")).isEqualTo(2L);
        }
    }

    @Test
    void findsTextAcrossChunksAndOnlyOnce() {
        TrafficScanner scanner = new TrafficScanner();
        scanner.advance(new byte[] {'a', 'b'});
        scanner.advance(new byte[] {'c'});
        assertThat(scanner.justSaw("abc")).isTrue();
        scanner.advance(new byte[] {'d'});
        assertThat(scanner.justSaw("abc")).isFalse();
    }

    @Test
    void dropsRepliesWhileRequestsRun() throws IOException {
        proxy.dropReplies();
        try (RespConnection client = new RespConnection(proxy.host(), proxy.port(), null, Duration.ofMillis(200))) {
            assertThatThrownBy(() -> client.call("INCR", "count")).isInstanceOf(SocketTimeoutException.class);
            await().until(() -> proxy.connections().stream().anyMatch(ProxyConnection::hasLostReplies));
            assertThat(node.call("GET", "count")).isEqualTo("1");
            proxy.restore();
            assertThat(proxy.connections()).isEmpty();
        }
    }

    @Test
    void cutsOnlyTheChosenConnections() throws IOException {
        try (RespConnection commands = connect();
                RespConnection subscriber = connect()) {
            commands.call("PING");
            subscriber.call("SUBSCRIBE", "channel");
            assertThat(proxy.connections()).hasSize(2);

            assertThat(proxy.cut(ProxyConnection::isSubscriber)).isEqualTo(1);
            assertThatThrownBy(subscriber::read).isInstanceOf(IOException.class);
            assertThat(commands.call("PING")).isEqualTo("PONG");
        }
    }

    @Test
    void onlyNewConnectionsFollowTheEndpoint() throws IOException {
        try (RedisTopology other = RedisTopology.standalone().start();
                RespConnection before = connect()) {
            other.primary().call("SET", "where", "other");
            before.call("PING");
            proxy.pointTo(other.primary());
            try (RespConnection after = connect()) {
                assertThat(before.call("GET", "where")).isNull();
                assertThat(after.call("GET", "where")).isEqualTo("other");
            }
        }
    }

    @Test
    void aDeadServerClosesItsClients() throws IOException {
        try (RespConnection client = connect()) {
            client.call("PING");
            node.kill();
            assertThatThrownBy(client::read).hasMessageContaining("closed");
        }
        try (RespConnection client = connect()) {
            assertThatThrownBy(client::read).hasMessageContaining("closed");
        }
    }

    private RespConnection connect() throws IOException {
        return new RespConnection(proxy.host(), proxy.port(), null, Duration.ofSeconds(10));
    }
}
