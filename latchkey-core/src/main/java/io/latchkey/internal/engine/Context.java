package io.latchkey.internal.engine;

import io.latchkey.internal.redis.Deployment;
import io.latchkey.internal.redis.Namespace;
import io.latchkey.internal.redis.Requests;

/** What all parts of one client share. */
public record Context(
        Deployment deployment, Namespace namespace, Timing timing, Identity identity, Threads threads, Events events) {

    /** A way to reach keys of their own, with connections of its own. */
    public Requests newRequests() {
        return new Requests(deployment, threads::atLatestAfter);
    }

    public void close() {
        deployment.close();
        threads.close();
        events.close();
    }

    public long now() {
        return threads.now();
    }
}
