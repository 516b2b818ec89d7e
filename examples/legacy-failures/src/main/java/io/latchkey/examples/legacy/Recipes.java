package io.latchkey.examples.legacy;

import io.lettuce.core.SetArgs;
import io.lettuce.core.api.sync.RedisCommands;
import java.util.Objects;

/** The three recipes. A caller passes in its clock's reading, and what happens between two of its commands. */
final class Recipes {
    /** The TTL of setnx, the threshold of acquired-at, and the life of expires-at. */
    static final long LIFE_MILLIS = 1000;

    private final RedisCommands<String, String> redis;

    Recipes(RedisCommands<String, String> redis) {
        this.redis = redis;
    }

    boolean setnxThenExpire(String key, Runnable inBetween) {
        if (!redis.setnx(key, "locked")) {
            return false;
        }
        inBetween.run();
        redis.pexpire(key, LIFE_MILLIS);
        return true;
    }

    boolean setnx(String key) {
        return redis.set(key, "locked", SetArgs.Builder.nx().px(LIFE_MILLIS)) != null;
    }

    boolean acquiredAt(String key, long now) {
        return acquiredAt(key, now, () -> {});
    }

    boolean acquiredAt(String key, long now, Runnable beforeGetset) {
        return stamp(key, now, now - LIFE_MILLIS, beforeGetset);
    }

    boolean expiresAt(String key, long now) {
        return stamp(key, now + LIFE_MILLIS, now, () -> {});
    }

    private boolean stamp(String key, long value, long staleBefore, Runnable beforeGetset) {
        if (redis.setnx(key, Long.toString(value))) {
            return true;
        }
        String seen = redis.get(key);
        if (seen == null || Long.parseLong(seen) >= staleBefore) {
            return false;
        }
        beforeGetset.run();
        return seen.equals(redis.getset(key, Long.toString(value)));
    }

    /** How setnx and expires-at unlock. */
    void delete(String key) {
        redis.del(key);
    }

    /** How acquired-at unlocks. */
    void deleteIfEqual(String key, long value) {
        if (Objects.equals(redis.get(key), Long.toString(value))) {
            delete(key);
        }
    }

    boolean neverExpires(String key) {
        return redis.pttl(key) == -1;
    }
}
