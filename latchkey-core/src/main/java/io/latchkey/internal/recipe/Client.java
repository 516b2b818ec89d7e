package io.latchkey.internal.recipe;

import io.latchkey.internal.engine.Attempt;
import io.latchkey.internal.engine.Claim;
import io.latchkey.internal.engine.Context;
import io.latchkey.internal.engine.Engine;
import io.latchkey.internal.engine.Grant;
import io.latchkey.internal.engine.Threads;
import java.util.concurrent.CompletableFuture;

/** What the recipes of one {@code Latchkey} share, and its life from joining to closing. */
public final class Client {
    final Engine engine;
    final Context context;
    final Threads threads;
    final ThreadHolds threadHolds = new ThreadHolds();
    private final Thread exitHook = new Thread(this::close, "latchkey-exit");

    private Client(Context context) {
        this.context = context;
        engine = new Engine(context);
        threads = context.threads();
    }

    /** Blocks until admitted. */
    public static Client join(Context context, boolean closeOnExit) {
        Client client = new Client(context);
        try {
            Blocking.await(client.engine.join());
            if (closeOnExit) {
                Runtime.getRuntime().addShutdownHook(client.exitHook);
            }
        } catch (RuntimeException e) {
            client.close();
            throw e;
        }
        client.threads.every(context.timing().heartbeat(), client.threadHolds::releaseThoseOfEndedThreads);
        return client;
    }

    CompletableFuture<Grant> take(Claim claim, Attempt attempt) {
        return engine.acquire(claim, attempt);
    }

    public void close() {
        engine.close();
        try {
            Runtime.getRuntime().removeShutdownHook(exitHook);
        } catch (IllegalStateException ignored) {
            // The JVM is already exiting.
        }
    }
}
