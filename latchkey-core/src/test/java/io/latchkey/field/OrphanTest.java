package io.latchkey.field;

import static io.latchkey.contract.Caller.failureOf;
import static io.latchkey.support.Rig.AMPLE;
import static io.latchkey.support.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.latchkey.Kind;
import io.latchkey.Latchkey;
import io.latchkey.LatchkeyException;
import io.latchkey.Lease;
import io.latchkey.LockTimeoutException;
import io.latchkey.UnavailableException;
import io.latchkey.contract.Caller;
import io.latchkey.contract.Primitive;
import io.latchkey.contract.Style;
import io.latchkey.support.Rig;
import io.latchkey.support.SharedRedis;
import io.latchkey.testkit.TcpProxy;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Nothing stays held, queued or renewed for a caller that has gone. */
class OrphanTest {
    private static final int THREADS = 8;
    private static final int ACQUIRES = 10_000;
    private static final int LONGEST_PAUSE_NANOS = 1_500_000;

    @AutoClose
    private final Rig rig = Rig.on(SharedRedis.STANDALONE.get());

    @Test
    void tenThousandAcquiresAreInterruptedCancelledAndTimedOutAtRandomPoints() {
        List<Latchkey> clients = List.of(rig.connect(), rig.connect());
        AtomicInteger granted = new AtomicInteger();
        List<Caller<Boolean>> callers = IntStream.range(0, THREADS)
                .mapToObj(
                        seed -> Caller.running(() -> acquireAtRandom(clients.get(seed % 2), new Random(seed), granted)))
                .toList();

        Random random = new Random(THREADS);
        while (!callers.stream().allMatch(Caller::isDone)) {
            callers.get(random.nextInt(THREADS)).interrupt();
            LockSupport.parkNanos(random.nextInt(LONGEST_PAUSE_NANOS / 4));
        }

        callers.forEach(Caller::result);
        assertThat(granted.get()).as("grants, so that both outcomes were seen").isBetween(100, ACQUIRES - 100);
        rig.assertNothingHeld();
        // A hold that only its client remembers would refuse these.
        for (Latchkey client : clients) {
            for (Primitive primitive : Primitive.values()) {
                primitive.rival(client, nameFor(primitive)).acquire(AMPLE).close();
            }
        }
    }

    private static String nameFor(Primitive primitive) {
        return primitive.kind() == Kind.LOCK ? "stock" : primitive.name();
    }

    private static void acquireAtRandom(Latchkey client, Random random, AtomicInteger granted) {
        for (int i = 0; i < ACQUIRES / THREADS; i++) {
            Primitive primitive = List.of(Primitive.values()).get(random.nextInt(Primitive.values().length));
            Style style = List.of(Style.values()).get(random.nextInt(Style.values().length));
            Duration wait = random.nextBoolean() ? AMPLE : Duration.ofNanos(random.nextInt(LONGEST_PAUSE_NANOS));
            try {
                style.hold(primitive.of(client, nameFor(primitive)), wait, lease -> granted.incrementAndGet());
            } catch (LockTimeoutException | UnavailableException | CancellationException gaveUp) {
                Thread.interrupted();
            } catch (LatchkeyException e) {
                assertThat(e).hasCauseInstanceOf(InterruptedException.class);
                assertThat(Thread.interrupted()).isTrue();
            }
        }
    }

    @Test
    void whatAThreadHeldThroughTheJdkViewIsFreedWhenItEnds() {
        Latchkey client = rig.connect();
        Lease handedOn = Caller.calling(() -> {
                    for (Primitive primitive : Primitive.values()) {
                        Lock view = primitive.of(client, primitive.name()).asLock();
                        assertThat(view.tryLock()).isTrue();
                        assertThat(view.tryLock()).isTrue();
                    }
                    return client.lock("handed on").acquire(AMPLE);
                })
                .result();

        eventually()
                .atMost(rig.lease().dividedBy(2))
                .untilAsserted(() -> assertThat(rig.busyFields()).containsExactly("l:handed on"));
        handedOn.close();
    }

    @Test
    void aGrantThatArrivesAfterItsDeadlineIsGivenBack() {
        try (TcpProxy proxy = TcpProxy.to(rig.primary());
                Latchkey client =
                        rig.builder(proxy.uri()).lease(Duration.ofMinutes(5)).connect()) {
            // With this and the long lease, no batch or heartbeat is in flight for the request to wait behind.
            client.lock("warm-up").acquire(AMPLE).close();
            proxy.delay(Duration.ofSeconds(1));

            CompletableFuture<Lease> late = client.lock("stock").acquireAsync(Duration.ofMillis(450));
            assertThat(failureOf(late)).isInstanceOf(UnavailableException.class);
            eventually().until(() -> rig.busyFields().contains("l:stock"));
            proxy.delay(Duration.ZERO);
            client.lock("other").acquire(AMPLE).close();
            rig.assertNothingHeld();
        }
    }
}
