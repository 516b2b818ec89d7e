package io.latchkey.contract;

import io.latchkey.Kind;
import io.latchkey.Latchkey;
import io.latchkey.Lockable;
import java.util.List;

/** Every way to get a {@link Lockable}. */
public enum Primitive {
    LOCK,
    FAIR_LOCK,
    WRITE_LOCK,
    READ_LOCK,
    ONLY_PERMIT,
    TWO_OF_THREE_PERMITS,
    MULTI_LOCK;

    public Lockable of(Latchkey client, String name) {
        return switch (this) {
            case LOCK -> client.lock(name);
            case FAIR_LOCK -> client.fairLock(name);
            case WRITE_LOCK -> client.readWriteLock(name).write();
            case READ_LOCK -> client.readWriteLock(name).read();
            case ONLY_PERMIT -> client.semaphore(name, 1);
            case TWO_OF_THREE_PERMITS -> client.semaphore(name, 3).permits(2);
            case MULTI_LOCK -> client.multiLock(names(name));
        };
    }

    /** Something that cannot be held together with {@link #of}. */
    public Lockable rival(Latchkey client, String name) {
        return (this == READ_LOCK ? WRITE_LOCK : this).of(client, name);
    }

    /** The names that a lease covers. */
    public List<String> names(String name) {
        return this == MULTI_LOCK ? List.of(name, name + "/2", name + "/3") : List.of(name);
    }

    public Kind kind() {
        return this == ONLY_PERMIT || this == TWO_OF_THREE_PERMITS ? Kind.SEMAPHORE : Kind.LOCK;
    }
}
