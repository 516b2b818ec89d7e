package io.latchkey.migration;

import java.time.Duration;
import java.util.function.LongFunction;
import org.springframework.data.redis.core.RedisTemplate;
import org.springframework.data.redis.core.ValueOperations;

/** The three do-it-yourself locks, faults included, on a template that stores a String or a Long. */
final class Recipe<V> implements OldLock {
    static final Duration LONG_LIFE = Duration.ofMinutes(2);

    private final OldLibrary kind;
    private final RedisTemplate<String, V> template;
    private final ValueOperations<String, V> values;
    private final LongFunction<V> toValue;
    private final String key;
    private final Duration life;
    private V written;

    Recipe(OldLibrary kind, RedisTemplate<String, V> template, LongFunction<V> toValue, String key, Duration life) {
        this.kind = kind;
        this.template = template;
        this.values = template.opsForValue();
        this.toValue = toValue;
        this.key = key;
        this.life = life;
    }

    @Override
    public boolean tryLock(Duration wait) throws InterruptedException {
        long deadline = System.nanoTime() + wait.toNanos();
        while (!tryOnce()) {
            if (deadline - System.nanoTime() <= 0) {
                return false;
            }
            Thread.sleep(kind == OldLibrary.EXPIRES_AT ? 100 : 20);
        }
        return true;
    }

    private boolean tryOnce() {
        long now = System.currentTimeMillis();
        return switch (kind) {
            case SETNX -> values.setIfAbsent(key, toValue.apply(1)) && template.expire(key, life);
            case ACQUIRED_AT -> stamp(now, now - life.toMillis());
            case EXPIRES_AT -> stamp(now + life.toMillis(), now);
            default -> throw new IllegalStateException(kind + " is no recipe");
        };
    }

    private boolean stamp(long time, long staleBefore) {
        written = toValue.apply(time);
        if (values.setIfAbsent(key, written)) {
            return true;
        }
        V seen = values.get(key);
        if (seen == null) {
            return false;
        }
        // Old code would get a ClassCastException from a value of the other type.
        long seenTime = Long.parseLong(written.getClass().cast(seen).toString());
        return seenTime < staleBefore && seen.equals(values.getAndSet(key, written));
    }

    @Override
    public void unlock() {
        if (kind != OldLibrary.ACQUIRED_AT || written.equals(values.get(key))) {
            template.delete(key);
        }
    }
}
