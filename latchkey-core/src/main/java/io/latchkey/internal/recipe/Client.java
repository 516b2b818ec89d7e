package io.latchkey.internal.recipe;

import io.latchkey.Admin;
import io.latchkey.TimeIds;
import io.latchkey.internal.engine.Attempt;
import io.latchkey.internal.engine.Claim;
import io.latchkey.internal.engine.Context;
import io.latchkey.internal.engine.Counters;
import io.latchkey.internal.engine.Engine;
import io.latchkey.internal.engine.Grant;
import io.latchkey.internal.engine.Threads;
import io.latchkey.internal.redis.Requests;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** What the recipes of one {@code Latchkey} share, and its life from joining to closing. */
public final class Client {
    final Engine engine;
    final Context context;
    final Threads threads;
    final Requests requests;
    final Counters counters;
    final Administration admin;
    final ThreadHolds threadHolds = new ThreadHolds();
    final Blocks.Shelf blocks = new Blocks.Shelf();
    final AtomicLong fencedWrites = new AtomicLong();

    /** Recipes that hold a grant of their own, and give it up when the client closes. */
    final Set<Runnable> closers = ConcurrentHashMap.newKeySet();

    private final Taker taker;
    private final TimeIds timeIds;
    private final Thread exitHook = new Thread(this::close, "latchkey-exit");

    private Client(Context context, Taker.Wrapper bridge) {
        this.context = context;
        engine = new Engine(context);
        threads = context.threads();
        requests = context.newRequests();
        counters = new Counters(engine);
        admin = Administration.sharing(context, requests);
        taker = bridge.wrap(context, engine::acquire);
        MachineNumber machine = new MachineNumber(engine);
        closers.add(machine::close);
        timeIds = new TimeIdMaker(machine, threads);
    }

    /** Blocks until admitted. */
    public static Client join(Context context, Taker.Wrapper bridge, boolean closeOnExit) {
        Client client = new Client(context, bridge);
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
        return taker.take(claim, attempt);
    }

    public TimeIds timeIds() {
        return timeIds;
    }

    public Admin admin() {
        return admin;
    }

    public void close() {
        List.copyOf(closers).forEach(threads::notice);
        engine.close();
        try {
            Runtime.getRuntime().removeShutdownHook(exitHook);
        } catch (IllegalStateException ignored) {
            // The JVM is already exiting.
        }
    }
}
