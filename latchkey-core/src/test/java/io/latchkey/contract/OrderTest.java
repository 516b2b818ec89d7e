package io.latchkey.contract;

import static io.latchkey.contract.Caller.resultOf;
import static io.latchkey.support.Rig.AMPLE;
import static io.latchkey.support.Rig.eventually;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import io.latchkey.Latchkey;
import io.latchkey.Lease;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Who is next. */
class OrderTest extends Contract {
    private static final Duration SLICE = Duration.ofMillis(30);

    @ParameterizedTest
    @EnumSource(names = {"FAIR_LOCK", "WRITE_LOCK", "ONLY_PERMIT", "TWO_OF_THREE_PERMITS"})
    void fairWaitersAreServedInOrderOfArrivalAcrossClients(Primitive primitive) {
        Random random = new Random(4);
        List<Latchkey> arrivals = Stream.generate(() -> random.nextBoolean() ? here : there)
                .limit(20)
                .toList();
        Lease first = primitive.of(here, NAME).acquire(AMPLE);
        List<Integer> served = new CopyOnWriteArrayList<>();
        List<CompletableFuture<Boolean>> turns = new ArrayList<>();
        for (Latchkey client : arrivals) {
            int place = turns.size();
            turns.add(primitive.of(client, NAME).callAsync(AMPLE, lease -> completedFuture(served.add(place))));
            awaitWaiters(turns.size());
        }

        first.close();

        turns.forEach(Caller::resultOf);
        assertThat(served).hasSameSizeAs(arrivals).isSorted();
    }

    @ParameterizedTest
    @EnumSource(names = {"LOCK", "FAIR_LOCK"})
    void aHolderThatReleasesCannotTakeItBackAheadOfAWaiter(Primitive primitive) {
        Lease first = primitive.of(here, NAME).acquire(AMPLE);
        CompletableFuture<Lease> waiter = primitive.of(there, NAME).acquireAsync(AMPLE);
        awaitWaiters(1);

        first.close();

        assertThat(primitive.of(here, NAME).tryAcquire()).isEmpty();
        resultOf(waiter).close();
    }

    @Test
    void theWaitersOfOneClientAreServedInOrder() {
        Lease first = there.lock(NAME).acquire(AMPLE);
        List<Integer> served = new CopyOnWriteArrayList<>();
        List<CompletableFuture<Boolean>> turns = IntStream.range(0, 500)
                .mapToObj(place -> here.lock(NAME).callAsync(AMPLE, lease -> completedFuture(served.add(place))))
                .toList();

        first.close();

        turns.forEach(Caller::resultOf);
        assertThat(served).hasSize(500).isSorted();
    }

    @Test
    void afterItsSliceAClientGoesBehindAnother() throws InterruptedException {
        Lease first = here.lock(NAME).acquire(AMPLE);
        CompletableFuture<Long> remote = there.lock(NAME).callAsync(AMPLE, lease -> completedFuture(lease.token()));
        awaitWaiters(1);
        CompletableFuture<Long> local = here.lock(NAME).callAsync(AMPLE, lease -> completedFuture(lease.token()));
        Thread.sleep(SLICE.toMillis());

        first.close();

        assertThat(resultOf(remote)).isLessThan(resultOf(local));
    }

    @Test
    void aClientThatPassesTheLockAmongItsThreadsDoesNotStarveAnother() {
        AtomicBoolean isBusy = new AtomicBoolean(true);
        AtomicInteger turns = new AtomicInteger();
        List<Caller<Boolean>> hogs = Stream.generate(() -> Caller.running(() -> {
                    while (isBusy.get()) {
                        here.lock(NAME).run(AMPLE, () -> {
                            turns.incrementAndGet();
                            LockSupport.parkNanos(500_000);
                        });
                    }
                }))
                .limit(4)
                .toList();

        try {
            for (int i = 0; i < 5; i++) {
                int before = there.lock(NAME).call(AMPLE, () -> turns.get());
                eventually().until(() -> turns.get() > before + 4);
            }
        } finally {
            isBusy.set(false);
            hogs.forEach(Caller::result);
        }
    }
}
