package io.latchkey.examples.legacy;

import io.latchkey.Latchkey;
import io.lettuce.core.RedisClient;
import java.time.Duration;

/** One instance of an application, which can lock either way. */
record Instance(RedisClient redis, Recipes recipes, Latchkey latchkey) implements AutoCloseable {
    static final Duration LEASE = Duration.ofSeconds(3);
    static final Duration WAIT = Duration.ofSeconds(30);

    static Instance connect(String uri) {
        RedisClient redis = RedisClient.create(uri);
        Recipes recipes = new Recipes(redis.connect().sync());
        return new Instance(
                redis, recipes, Latchkey.builder().uri(uri).lease(LEASE).connect());
    }

    /** Whether this instance can get the Latchkey lock now. It gives it back. */
    boolean canTake(String name) {
        return latchkey.lock(name)
                .tryAcquire()
                .map(lease -> {
                    lease.close();
                    return true;
                })
                .orElse(false);
    }

    @Override
    public void close() {
        latchkey.close();
        redis.shutdown();
    }
}
