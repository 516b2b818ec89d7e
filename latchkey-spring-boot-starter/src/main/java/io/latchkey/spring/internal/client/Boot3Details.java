package io.latchkey.spring.internal.client;

import io.latchkey.spring.internal.client.RedisSettings.Login;
import io.latchkey.spring.internal.client.RedisSettings.Node;
import io.latchkey.spring.internal.client.RedisSettings.Sentinel;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.autoconfigure.data.redis.RedisConnectionDetails;

/** Reads Boot 3's connection details. Loaded only where their class exists. */
final class Boot3Details {
    static final String TYPE = "org.springframework.boot.autoconfigure.data.redis.RedisConnectionDetails";

    private Boot3Details() {}

    static @Nullable RedisSettings find(BeanFactory beans) {
        var details = beans.getBeanProvider(RedisConnectionDetails.class).getIfAvailable();
        if (details == null) {
            return null;
        }
        Login login = new Login(details.getUsername(), details.getPassword());
        var sentinel = details.getSentinel();
        if (sentinel != null) {
            return new RedisSettings(
                    convert(sentinel.getNodes()),
                    sentinel.getDatabase(),
                    login,
                    new Sentinel(sentinel.getMaster(), new Login(sentinel.getUsername(), sentinel.getPassword())),
                    sentinel.getSslBundle());
        }
        var cluster = details.getCluster();
        if (cluster != null) {
            return new RedisSettings(convert(cluster.getNodes()), 0, login, null, cluster.getSslBundle());
        }
        var server = details.getStandalone();
        List<Node> nodes = List.of(new Node(server.getHost(), server.getPort()));
        return new RedisSettings(nodes, server.getDatabase(), login, null, server.getSslBundle());
    }

    private static List<Node> convert(List<RedisConnectionDetails.Node> nodes) {
        return nodes.stream().map(node -> new Node(node.host(), node.port())).toList();
    }
}
