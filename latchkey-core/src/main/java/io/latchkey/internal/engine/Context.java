package io.latchkey.internal.engine;

import io.latchkey.internal.redis.Deployment;
import io.latchkey.internal.redis.Namespace;

/** What all parts of one client share. */
public record Context(
        Deployment deployment, Namespace namespace, Timing timing, Identity identity, Threads threads, Events events) {

    public long now() {
        return threads.now();
    }
}
