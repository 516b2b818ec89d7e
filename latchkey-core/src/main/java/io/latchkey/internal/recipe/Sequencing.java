package io.latchkey.internal.recipe;

import static java.util.Objects.requireNonNull;

import io.latchkey.LatchkeyException;
import io.latchkey.Sequence;
import io.latchkey.internal.engine.Names;
import io.latchkey.internal.engine.Tap;
import io.latchkey.internal.engine.Tap.Period;
import io.latchkey.internal.redis.Script;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongFunction;
import java.util.function.LongSupplier;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** A counter that never starts again. */
public final class Sequencing implements Sequence {
    private static final Script PEEK = Script.load("peek");

    private final Client client;
    private final Tap tap;
    private final int blockSize;
    private final @Nullable Blocks blocks;

    public Sequencing(Client client, String name) {
        this(client, tap(client, "seq:", name, Sequencing::onlyPeriod), 0);
    }

    private Sequencing(Client client, Tap tap, int blockSize) {
        if (blockSize > 0 && tap.expiryNanos() > 0) {
            throw new IllegalArgumentException(
                    "A sequence in blocks cannot expire: it would start again while clients still hand out their blocks");
        }
        this.client = client;
        this.tap = tap;
        this.blockSize = blockSize;
        blocks = blockSize == 0 ? null : client.blocks.of(tap.key(), blockSize);
    }

    private static Period onlyPeriod(long second) {
        return Period.ALWAYS;
    }

    static Tap tap(Client client, String kind, String name, LongFunction<Period> periods) {
        String key = client.context.namespace().key(kind + Names.check(name));
        return new Tap(
                name, key, 1, periods, null, 0, 0, client.context.timing().persistence());
    }

    @Override
    public long next() {
        if (blocks == null) {
            return reserve(1);
        }
        OptionalLong ready = blocks.poll(this::draw);
        while (ready.isEmpty()) {
            Blocking.await(blocks.refill(this::draw));
            ready = blocks.poll(this::draw);
        }
        return ready.getAsLong();
    }

    @Override
    public CompletableFuture<Long> nextAsync() {
        return blocks == null ? reserveAsync(1) : client.threads.expose(fromBlock(blocks));
    }

    private CompletableFuture<Long> fromBlock(Blocks source) {
        OptionalLong ready = source.poll(this::draw);
        return ready.isPresent()
                ? CompletableFuture.completedFuture(ready.getAsLong())
                : source.refill(this::draw).thenCompose(refilled -> fromBlock(source));
    }

    @Override
    public long reserve(int count) {
        Blocking.checkInterrupt();
        return Blocking.await(client.counters.draw(tap, positive(count, "The count")))
                .first();
    }

    @Override
    public CompletableFuture<Long> reserveAsync(int count) {
        return client.threads.expose(draw(positive(count, "The count")));
    }

    private CompletableFuture<Long> draw(int count) {
        return Futures.map(client.counters.draw(tap, count), Tap.Drawn::first, gap -> {});
    }

    @Override
    public Sequence startingAt(long first) {
        return with(tap.withFirst(first));
    }

    @Override
    public Sequence withFloor(LongSupplier highestUsed) {
        requireNonNull(highestUsed);
        return withAlsoFloor(period ->
                CompletableFuture.supplyAsync(() -> OptionalLong.of(highestUsed.getAsLong()), client.threads::floor));
    }

    @Override
    public Sequence continuing(String counterKey) {
        Names.check(counterKey);
        return withAlsoFloor(period -> client.requests
                .send(counterKey, tap.timeoutNanos(), connection -> connection.run(PEEK, counterKey))
                .thenApply(reply -> parseCounter(counterKey, (String) reply.get(0))));
    }

    private static OptionalLong parseCounter(String key, @Nullable String text) {
        try {
            return text == null ? OptionalLong.empty() : OptionalLong.of(Long.parseLong(text));
        } catch (NumberFormatException e) {
            throw new LatchkeyException(
                    "The key '" + Names.printable(key) + "' holds no whole number, so it is not an INCR counter");
        }
    }

    private Sequence withAlsoFloor(LongFunction<CompletableFuture<OptionalLong>> added) {
        LongFunction<CompletableFuture<OptionalLong>> present = tap.floor();
        return with(tap.withFloor(
                present == null
                        ? added
                        : period -> present.apply(period)
                                .thenCombine(
                                        added.apply(period),
                                        (a, b) -> LongStream.concat(a.stream(), b.stream())
                                                .max())));
    }

    @Override
    public Sequence expiringAfter(Duration idle) {
        return with(tap.withExpiry(Durations.positiveNanos(idle, "The expiry")));
    }

    @Override
    public Sequence requireReplicas(int replicas) {
        return with(tap.requiring(replicas));
    }

    @Override
    public Sequence withTimeout(Duration timeout) {
        return with(tap.withTimeout(Durations.positiveNanos(timeout, "The timeout")));
    }

    @Override
    public Sequence inBlocks(int size) {
        return new Sequencing(client, tap, positive(size, "The block size"));
    }

    private Sequence with(Tap changed) {
        return new Sequencing(client, changed, blockSize);
    }

    private static int positive(int number, String what) {
        if (number < 1) {
            throw new IllegalArgumentException(what + " must be at least 1, not " + number);
        }
        return number;
    }
}
