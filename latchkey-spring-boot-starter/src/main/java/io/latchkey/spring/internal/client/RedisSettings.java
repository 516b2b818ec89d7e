package io.latchkey.spring.internal.client;

import io.latchkey.LatchkeyBuilder;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SslOptions;
import io.lettuce.core.SslVerifyMode;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.ssl.SslBundle;

/**
 * Where Boot would connect, whichever version says so.
 *
 * @param nodes the server, a Cluster's seeds, or the Sentinels
 * @param sentinel null unless the nodes are Sentinels
 */
record RedisSettings(
        List<Node> nodes,
        int database,
        Login login,
        @Nullable Sentinel sentinel,
        @Nullable SslBundle sslBundle) {

    record Node(String host, int port) {}

    record Sentinel(String master, Login login) {}

    record Login(@Nullable String user, @Nullable String password) {
        @Override
        public String toString() {
            return "Login";
        }
    }

    static IllegalStateException staticReplicas() {
        return new IllegalStateException("spring.data.redis.masterreplica does not say which node is the primary."
                + " Set latchkey.uri to the primary's endpoint, or use Sentinel");
    }

    void applyTo(LatchkeyBuilder builder, RedisProperties properties) {
        if (nodes.isEmpty()) {
            throw new IllegalStateException("spring.data.redis.sentinel.nodes or cluster.nodes must list a host:port");
        }
        if (sentinel == null) {
            nodes.forEach(node -> builder.uri(complete(RedisURI.Builder.redis(host(node), port(node)), properties)));
        } else {
            RedisURI.Builder uri = RedisURI.builder().withSentinelMasterId(sentinel.master.strip());
            nodes.forEach(node -> uri.withSentinel(host(node), port(node)));
            builder.uri(complete(uri, properties));
            String password = sentinel.login.password;
            if (password != null && !password.isEmpty()) {
                builder.sentinelCredentials(user(sentinel.login), password.toCharArray());
            }
        }
        if (sslBundle != null) {
            builder.sslOptions(sslOptions(sslBundle));
        }
    }

    private static String host(Node node) {
        return node.host.strip();
    }

    // Boot gives -1 for a URL without a port.
    private static int port(Node node) {
        return node.port < 0 ? RedisURI.DEFAULT_REDIS_PORT : node.port;
    }

    private static @Nullable String user(Login login) {
        return login.user == null || login.user.isBlank() ? null : login.user.strip();
    }

    private RedisURI complete(RedisURI.Builder uri, RedisProperties properties) {
        uri.withDatabase(database)
                .withSsl(sslBundle != null || properties.hasTlsUrl())
                .withVerifyPeer(properties.ssl().verifyHostname() ? SslVerifyMode.FULL : SslVerifyMode.CA);
        String user = user(login);
        char[] password = login.password == null ? new char[0] : login.password.toCharArray();
        if (user != null) {
            uri.withAuthentication(user, password);
        } else if (password.length > 0) {
            uri.withPassword(password);
        }
        String clientName = properties.clientName();
        if (clientName != null && !clientName.isBlank()) {
            uri.withClientName(clientName.strip());
        }
        return uri.build();
    }

    private static SslOptions sslOptions(SslBundle bundle) {
        SslOptions.Builder options = SslOptions.builder()
                .keyManager(bundle.getManagers().getKeyManagerFactory())
                .trustManager(bundle.getManagers().getTrustManagerFactory());
        String[] ciphers = bundle.getOptions().getCiphers();
        if (ciphers != null) {
            options.cipherSuites(ciphers);
        }
        String[] protocols = bundle.getOptions().getEnabledProtocols();
        if (protocols != null) {
            options.protocols(protocols);
        }
        return options.build();
    }
}
