package io.latchkey.spring.internal.aop;

import io.latchkey.Latchkey;
import io.latchkey.Lockable;
import io.latchkey.spring.Locked;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one call locks. Only exclusive types have several names. */
record Claim(
        Locked.Type type,
        Set<String> names,
        int permits,
        @Nullable Duration maxHold) {

    static boolean isExclusive(Locked.Type type) {
        return type != Locked.Type.READ && type != Locked.Type.SEMAPHORE;
    }

    Lockable on(Latchkey latchkey) {
        Lockable lockable = names.size() > 1 ? latchkey.multiLock(names) : one(latchkey);
        return maxHold == null ? lockable : lockable.withMaxHold(maxHold);
    }

    private Lockable one(Latchkey latchkey) {
        String name = names.iterator().next();
        return switch (type) {
            case LOCK -> latchkey.lock(name);
            case FAIR -> latchkey.fairLock(name);
            case READ -> latchkey.readWriteLock(name).read();
            case WRITE -> latchkey.readWriteLock(name).write();
            case SEMAPHORE -> latchkey.semaphore(name, permits);
        };
    }

    /** Whether holding this claim's names is enough for a call that wants them as that type. */
    boolean satisfies(Locked.Type wanted) {
        return wanted == type || (isExclusive(type) && wanted != Locked.Type.SEMAPHORE);
    }

    Claim withNames(Set<String> others) {
        return new Claim(type, others, permits, maxHold);
    }
}
