package io.latchkey.cli.demo;

import io.latchkey.cli.demo.Event.Action;
import io.latchkey.testkit.ChildJvm;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** The sellers' JVMs, seen from outside. */
final class Sellers implements AutoCloseable {
    static final int COUNT = 4;

    private final List<ChildJvm> jvms = new CopyOnWriteArrayList<>();
    private final Set<Long> cuesReached = ConcurrentHashMap.newKeySet();
    private volatile Journal journal = new Journal();

    /** Blocks until all have connected. */
    void start(Venue venue) throws InterruptedException {
        for (int seller = 1; seller <= COUNT; seller++) {
            ChildJvm.Builder jvm = ChildJvm.of(Seller.class)
                    .args(Integer.toString(seller))
                    .jvmOptions("-Dio.netty.noUnsafe=true")
                    .onLine(this::hear);
            venue.environment().forEach(jvm::environment);
            jvms.add(jvm.start());
        }
        awaitAll(Action.READY);
    }

    /** Starts a round, as {@link Seller} reads it. */
    Journal open(String round) {
        journal = new Journal();
        jvms.forEach(jvm -> jvm.send(round));
        return journal;
    }

    private void hear(String line) {
        Event event = Event.parse(line);
        // Only the first to reach a cue is kept waiting. Whoever takes over from it reads the same stock.
        if (event.is(Action.PAUSED) && !cuesReached.add(event.value())) {
            resume(event);
        } else {
            journal.add(event);
        }
    }

    void resume(Event paused) {
        jvm(paused.seller()).send("resume " + paused.token());
    }

    ChildJvm jvm(int seller) {
        return jvms.get(seller - 1);
    }

    /** Blocks until every living seller has said this. */
    void awaitAll(Action action) throws InterruptedException {
        for (int number = 1; number <= COUNT; number++) {
            int seller = number;
            if (journal.all(Action.KILLED).stream().noneMatch(killed -> killed.seller() == seller)) {
                journal.await(action, event -> event.seller() == seller);
            }
        }
    }

    @Override
    public void close() {
        jvms.forEach(ChildJvm::close);
    }
}
