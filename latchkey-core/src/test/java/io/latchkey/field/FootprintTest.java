package io.latchkey.field;

import static io.latchkey.contract.Caller.failureOf;
import static io.latchkey.contract.Caller.resultOf;
import static io.latchkey.support.Rig.AMPLE;
import static io.latchkey.support.Rig.eventually;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.latchkey.Latchkey;
import io.latchkey.LatchkeyListener;
import io.latchkey.Lease;
import io.latchkey.Lockable;
import io.latchkey.UnavailableException;
import io.latchkey.contract.Caller;
import io.latchkey.contract.Primitive;
import io.latchkey.support.Rig;
import io.latchkey.testkit.RedisExtension;
import io.latchkey.testkit.RedisNode;
import io.latchkey.testkit.RedisTopology;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Isolated;

/** Memory, threads and connections do not grow with use. */
@Isolated("It counts the JVM's threads and heap")
class FootprintTest {
    /** {@code -Dlatchkey.names=1000000} for the full run. */
    private static final int NAMES = Integer.getInteger("latchkey.names", 50_000);

    private static final int AT_ONCE = 1000;
    private static final int MOST_PENDING = 250_000;

    @RegisterExtension
    final RedisExtension redis = RedisExtension.of(RedisTopology.standalone());

    @Test
    @Timeout(600)
    void distinctNamesLeaveNothingInRedisOrOnTheHeapAndTokensStillRise() {
        try (Rig rig = Rig.on(redis.topology())) {
            Latchkey client = rig.connect();
            long firstToken = client.lock("stock").call(AMPLE, lease -> lease.token());
            useOnceEach(client, "warm-up:", 3 * AT_ONCE);
            long heap = usedHeap();
            long stored = storedBytes(rig);

            useOnceEach(client, "order:", NAMES);

            assertThat(rig.busyFields()).isEmpty();
            assertThat(rig.primary().call("DBSIZE")).isEqualTo(1L);
            long storedGrowth = storedBytes(rig) - stored;
            long heapGrowth = usedHeap() - heap;
            System.out.printf("After %d names: Redis %+d bytes, heap %+d bytes%n", NAMES, storedGrowth, heapGrowth);
            assertThat(storedGrowth).isLessThan(200_000);
            assertThat(heapGrowth).isLessThan(1_000_000);
            client.lock("stock").run(AMPLE, lease -> assertThat(lease.token()).isGreaterThan(firstToken));
        }
    }

    private static void useOnceEach(Latchkey client, String prefix, int count) {
        Primitive[] singles = {Primitive.LOCK, Primitive.FAIR_LOCK, Primitive.READ_LOCK, Primitive.ONLY_PERMIT};
        for (int from = 0; from < count; from += AT_ONCE) {
            IntStream.range(from, from + AT_ONCE)
                    .mapToObj(i -> singles[i % singles.length]
                            .of(client, prefix + i)
                            .withMaxHold(Duration.ofHours(1))
                            .callAsync(Duration.ofHours(1), lease -> completedFuture(true)))
                    .toList()
                    .forEach(Caller::resultOf);
        }
    }

    private static long usedHeap() {
        ManagementFactory.getMemoryMXBean().gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }

    private static long storedBytes(Rig rig) {
        return (Long) rig.primary().call("MEMORY", "USAGE", rig.key(), "SAMPLES", "0");
    }

    @Test
    void threadsAndConnectionsAreAFixedHandfulAndEndWithTheClient() {
        try (Rig rig = Rig.on(redis.topology())) {
            RedisNode server = rig.primary();
            // The JDK starts some threads once, for all clients.
            rig.connect().close();
            Set<Thread> before = Thread.getAllStackTraces().keySet();
            int connections = connectionsTo(server);
            Latchkey client = rig.connect(builder -> builder.listener(new LatchkeyListener() {}));
            List<CompletableFuture<Lease>> holders = new ArrayList<>();
            List<CompletableFuture<Lease>> waiters = new ArrayList<>();
            for (int i = 0; i < 2000; i++) {
                holders.add(client.fairLock("seat:" + i)
                        .withMaxHold(Duration.ofMillis(200))
                        .acquireAsync(AMPLE));
                waiters.add(client.fairLock("seat:" + i).acquireAsync(AMPLE));
            }
            holders.forEach(holder -> resultOf(holder).onLost(() -> {}));
            waiters.forEach(waiter -> resultOf(waiter).closeAsync());

            assertThat(threadsSince(before))
                    .isNotEmpty()
                    .hasSizeLessThanOrEqualTo(14)
                    .allMatch(Thread::isDaemon);
            assertThat(connectionsTo(server)).isEqualTo(connections + 2);

            client.close();
            eventually().pollInSameThread().untilAsserted(() -> {
                assertThat(threadsSince(before)).isEmpty();
                assertThat(connectionsTo(server)).isEqualTo(connections);
            });
        }
    }

    // Netty's global executor comes and goes by itself.
    private static List<Thread> threadsSince(Set<Thread> before) {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> !before.contains(thread) && !thread.getName().startsWith("globalEventExecutor"))
                .toList();
    }

    private static int connectionsTo(RedisNode server) {
        return (int) ((String) server.call("CLIENT", "LIST"))
                .lines()
                .filter(line -> line.contains(" user=default"))
                .count();
    }

    @Test
    void oneRequestPastTheLimitIsRefusedAtOnceAndNoneIsLost() {
        try (Rig rig = Rig.on(redis.topology(), Duration.ofMinutes(1))) {
            Latchkey client = rig.connect();
            Lockable lock = client.lock("stock");
            Lease held = lock.acquire(AMPLE);
            List<CompletableFuture<Lease>> waiters = Stream.generate(() -> lock.acquireAsync(Duration.ofHours(1)))
                    .limit(MOST_PENDING)
                    .toList();

            assertThatThrownBy(() -> client.lock("other").acquire(Duration.ofHours(1)))
                    .isInstanceOf(UnavailableException.class)
                    .hasMessageContaining(MOST_PENDING + " requests");

            assertThat(waiters.stream().filter(CompletableFuture::isDone).count())
                    .isZero();
            waiters.get(0).cancel(false);
            client.lock("other").acquire(AMPLE).close();
            held.close();
            Lease next = resultOf(waiters.get(1));
            Caller<Boolean> closing = Caller.running(client::close);
            assertThat(failureOf(waiters.get(MOST_PENDING - 1))).hasMessageContaining("closed");
            next.close();
            closing.result();
            assertThat(rig.busyFields()).isEmpty();
        }
    }
}
