package io.latchkey.spring.internal.client;

import static java.util.Objects.requireNonNull;

import io.latchkey.spring.internal.client.RedisSettings.Login;
import io.latchkey.spring.internal.client.RedisSettings.Node;
import io.latchkey.spring.internal.client.RedisSettings.Sentinel;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.data.redis.autoconfigure.DataRedisConnectionDetails;

/** Reads Boot 4's connection details. Loaded only where their class exists. */
final class Boot4Details {
    static final String TYPE = "org.springframework.boot.data.redis.autoconfigure.DataRedisConnectionDetails";

    private Boot4Details() {}

    static @Nullable RedisSettings find(BeanFactory beans) {
        var details = beans.getBeanProvider(DataRedisConnectionDetails.class).getIfAvailable();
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
                    details.getSslBundle());
        }
        var cluster = details.getCluster();
        if (cluster != null) {
            return new RedisSettings(convert(cluster.getNodes()), 0, login, null, details.getSslBundle());
        }
        if (details.getMasterReplica() != null) {
            throw RedisSettings.staticReplicas();
        }
        var server = requireNonNull(details.getStandalone(), "The Redis connection details name no server");
        List<Node> nodes = List.of(new Node(server.getHost(), server.getPort()));
        return new RedisSettings(nodes, server.getDatabase(), login, null, details.getSslBundle());
    }

    private static List<Node> convert(List<DataRedisConnectionDetails.Node> nodes) {
        return nodes.stream().map(node -> new Node(node.host(), node.port())).toList();
    }
}
