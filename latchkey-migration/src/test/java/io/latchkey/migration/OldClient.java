package io.latchkey.migration;

import io.lettuce.core.RedisURI;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import org.redisson.Redisson;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;
import org.redisson.config.SentinelServersConfig;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.integration.redis.util.RedisLockRegistry;
import org.springframework.integration.redis.util.RedisLockRegistry.RedisLockType;

/** An old instance's ways to one Redis, for every old library. */
final class OldClient {
    private static final int TIMEOUT_MILLIS = 30_000;

    final LettuceConnectionFactory connections;
    final StringRedisTemplate strings;
    private final String uri;
    private final Map<RedisLockType, RedisLockRegistry> registries = new EnumMap<>(RedisLockType.class);
    private RedissonClient redisson;

    OldClient(String uri) {
        this.uri = uri;
        connections = new LettuceConnectionFactory(LettuceConnectionFactory.createRedisConfiguration(uri));
        connections.afterPropertiesSet();
        strings = new StringRedisTemplate(connections);
        // Loads Lettuce and connects, so that no test with a time limit has to.
        strings.hasKey("warm-up");
    }

    OldLock lock(OldLibrary library, String name) {
        return switch (library) {
            case SETNX, ACQUIRED_AT, EXPIRES_AT -> recipe(library, name, Recipe.LONG_LIFE);
            case REDISSON -> OldLock.of(redisson().getLock(name));
            case SPRING_POLLING -> OldLock.of(registry(RedisLockType.SPIN_LOCK).obtain(name));
            case SPRING_PUB_SUB ->
                OldLock.of(registry(RedisLockType.PUB_SUB_LOCK).obtain(name));
        };
    }

    OldLock recipe(OldLibrary library, String name, Duration life) {
        return new Recipe<>(library, strings, Long::toString, name, life);
    }

    private synchronized RedisLockRegistry registry(RedisLockType type) {
        return registries.computeIfAbsent(type, absent -> {
            RedisLockRegistry registry = new RedisLockRegistry(connections, OldLibrary.REGISTRY);
            registry.setRedisLockType(type);
            return registry;
        });
    }

    synchronized RedissonClient redisson() {
        if (redisson == null) {
            redisson = Redisson.create(redissonConfig());
        }
        return redisson;
    }

    private Config redissonConfig() {
        Config config = new Config().setNettyThreads(2).setThreads(2);
        RedisURI parsed = RedisURI.create(uri);
        if (parsed.getSentinels().isEmpty()) {
            config.useSingleServer()
                    .setAddress(uri)
                    .setConnectionMinimumIdleSize(2)
                    .setTimeout(TIMEOUT_MILLIS);
        } else {
            SentinelServersConfig servers = config.useSentinelServers()
                    .setMasterName(parsed.getSentinelMasterId())
                    .setMasterConnectionMinimumIdleSize(2)
                    .setSlaveConnectionMinimumIdleSize(1)
                    .setTimeout(TIMEOUT_MILLIS);
            parsed.getSentinels()
                    .forEach(each -> servers.addSentinelAddress("redis://" + each.getHost() + ":" + each.getPort()));
        }
        return config;
    }
}
