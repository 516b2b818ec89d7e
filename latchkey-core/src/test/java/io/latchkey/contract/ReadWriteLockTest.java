package io.latchkey.contract;

import static io.latchkey.contract.Caller.resultOf;
import static io.latchkey.support.Rig.AMPLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.latchkey.DistributedReadWriteLock;
import io.latchkey.Latchkey;
import io.latchkey.Lease;
import io.latchkey.LeaseLostException;
import io.latchkey.LockTimeoutException;
import io.latchkey.Lockable;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ReadWriteLockTest extends Contract {

    private static Lockable read(Latchkey client) {
        return client.readWriteLock(NAME).read();
    }

    private static Lockable write(Latchkey client) {
        return client.readWriteLock(NAME).write();
    }

    @Test
    void readersShareAndAWriterWaitsForTheLast() {
        List<Lease> readers = Stream.of(here, there, here, there)
                .map(client -> read(client).tryAcquire().orElseThrow())
                .toList();

        for (Lease reader : readers) {
            assertThat(resultOf(write(here).tryAcquireAsync())).isEmpty();
            assertThat(resultOf(write(there).tryAcquireAsync())).isEmpty();
            reader.close();
        }

        write(here).tryAcquire().orElseThrow().close();
    }

    @Test
    void neitherSideOvertakesTheOther() {
        Lease firstReader = read(here).acquire(AMPLE);
        CompletableFuture<Lease> firstWriter = write(there).acquireAsync(AMPLE);
        awaitWaiters(1);
        assertThat(read(here).tryAcquire()).isEmpty();
        List<CompletableFuture<Lease>> readers =
                List.of(read(here).acquireAsync(AMPLE), read(there).acquireAsync(AMPLE));
        awaitWaiters(3);
        CompletableFuture<Lease> lastWriter = write(here).acquireAsync(AMPLE);
        awaitWaiters(4);

        firstReader.close();
        resultOf(firstWriter).close();
        List<Lease> together = readers.stream().map(Caller::resultOf).toList();

        assertThat(lastWriter).isNotDone();
        together.forEach(Lease::close);
        resultOf(lastWriter).close();
    }

    @Test
    void readersBehindAWriterThatGivesUpGetIn() {
        try (Lease first = read(here).acquire(AMPLE)) {
            CompletableFuture<Lease> writer = write(there).acquireAsync(AMPLE);
            awaitWaiters(1);
            CompletableFuture<Lease> reader = read(here).acquireAsync(AMPLE);
            awaitWaiters(2);

            writer.cancel(false);

            resultOf(reader).close();
            assertThat(first.isValid()).isTrue();
        }
    }

    @Test
    void hundredsOfWaitingReadersHoldItTogether() {
        Lease writer = write(there).acquire(AMPLE);
        List<CompletableFuture<Lease>> waiting =
                Stream.generate(() -> read(here).acquireAsync(AMPLE)).limit(300).toList();
        awaitWaiters(300);

        writer.close();

        List<Lease> readers = waiting.stream().map(Caller::resultOf).toList();
        assertThat(readers)
                .allMatch(Lease::isValid)
                .extracting(lease -> lease.token())
                .doesNotHaveDuplicates();
        readers.forEach(Lease::closeAsync);
    }

    @Test
    void aReaderReentersPastAWaitingWriter() {
        CompletableFuture<Lease> writer = read(here).call(AMPLE, () -> {
            CompletableFuture<Lease> waiting = write(there).acquireAsync(AMPLE);
            awaitWaiters(1);
            read(here).run(Duration.ZERO, Lease::ensureValid);
            return waiting;
        });

        resultOf(writer).close();
    }

    @ParameterizedTest
    @EnumSource(names = {"BLOCKING", "SCOPED", "JDK_LOCK"})
    void aThreadThatReadsAndAsksToWriteFailsAtOnce(Style style) {
        Duration forEver = Duration.ofDays(1);

        style.hold(read(here), AMPLE, reading -> {
            for (Primitive writer : List.of(Primitive.WRITE_LOCK, Primitive.LOCK, Primitive.MULTI_LOCK)) {
                assertThatThrownBy(() -> writer.of(here, NAME).acquire(forEver))
                        .isInstanceOf(LockTimeoutException.class)
                        .hasMessageContaining("cannot be upgraded");
            }
            assertThatThrownBy(write(here).asLock()::lock).isInstanceOf(LockTimeoutException.class);
        });
    }

    @Test
    void aDowngradeKeepsTheTokenAndLetsInReadersButNoWriter() {
        DistributedReadWriteLock lock = here.readWriteLock(NAME);
        Lease writing = lock.write().acquire(AMPLE);
        CompletableFuture<Lease> reader = read(there).acquireAsync(AMPLE);
        awaitWaiters(1);
        CompletableFuture<Lease> writer = write(there).acquireAsync(AMPLE);
        awaitWaiters(2);

        try (Lease reading = lock.downgrade(writing)) {
            assertThat(reading.token()).isEqualTo(writing.token());
            assertThat(writing.isValid()).isFalse();
            writing.close();
            resultOf(reader).close();
            awaitWaiters(1);
            assertThat(writer).isNotDone();
        }

        resultOf(writer).close();
    }

    @Test
    void aDowngradeKeepsTheMaximumHold() {
        DistributedReadWriteLock lock = here.readWriteLock(NAME);
        Lease reading =
                lock.downgrade(lock.write().withMaxHold(Duration.ofMillis(700)).acquire(AMPLE));

        write(there).acquire(AMPLE).close();

        assertThatThrownBy(reading::close)
                .isInstanceOf(LeaseLostException.class)
                .hasMessageContaining("maximum hold");
    }

    @Test
    void onlyAValidLeaseOfItsOwnWriteSideIsDowngraded() {
        DistributedReadWriteLock lock = here.readWriteLock(NAME);
        for (Lockable other :
                List.of(lock.read(), write(there), here.readWriteLock("other").write())) {
            try (Lease lease = other.acquire(AMPLE)) {
                assertThatIllegalArgumentException().isThrownBy(() -> lock.downgrade(lease));
            }
        }
        Lease closed = lock.write().acquire(AMPLE);
        closed.close();

        assertThatThrownBy(() -> lock.downgrade(closed)).isInstanceOf(LeaseLostException.class);
    }

    @Test
    void theJdkViewDowngradesByTakingTheReadSideBeforeReleasingTheWriteSide() {
        ReadWriteLock view = here.readWriteLock(NAME).asReadWriteLock();
        assertThat(view.writeLock().tryLock()).isTrue();
        assertThat(view.readLock().tryLock()).isTrue();
        assertThat(read(there).tryAcquire()).isEmpty();

        view.writeLock().unlock();

        read(there).tryAcquire().orElseThrow().close();
        assertThat(write(there).tryAcquire()).isEmpty();
        view.readLock().unlock();
    }

    @Test
    void underContentionAWriterIsAlwaysAlone() {
        int writerWeight = 1000;
        AtomicInteger inside = new AtomicInteger();
        List<Caller<Boolean>> callers = IntStream.range(0, 10)
                .mapToObj(seed -> Caller.running(() -> {
                    Random random = new Random(seed);
                    Latchkey client = seed % 2 == 0 ? here : there;
                    for (int i = 0; i < 30; i++) {
                        boolean writes = random.nextInt(4) == 0;
                        int weight = writes ? writerWeight : 1;
                        List.of(Style.values())
                                .get(seed / 2)
                                .hold(writes ? write(client) : read(client), AMPLE, lease -> {
                                    assertThat(inside.addAndGet(weight)).isLessThanOrEqualTo(writerWeight);
                                    LockSupport.parkNanos(200_000);
                                    inside.addAndGet(-weight);
                                });
                    }
                }))
                .toList();

        callers.forEach(Caller::result);
    }
}
