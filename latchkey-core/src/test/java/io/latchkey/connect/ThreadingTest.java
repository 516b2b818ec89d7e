package io.latchkey.connect;

import static io.latchkey.contract.Caller.resultOf;
import static io.latchkey.support.Rig.AMPLE;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.latchkey.Kind;
import io.latchkey.Latchkey;
import io.latchkey.LatchkeyBuilder;
import io.latchkey.LatchkeyListener;
import io.latchkey.Lease;
import io.latchkey.Lockable;
import io.latchkey.contract.Caller;
import io.latchkey.contract.Stored;
import io.latchkey.contract.Style;
import io.latchkey.support.Rig;
import io.latchkey.support.SharedRedis;
import io.latchkey.testkit.TcpProxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;

/** Where users' code runs, and what it cannot hold up. */
class ThreadingTest {
    @AutoClose
    private final Rig rig = Rig.on(SharedRedis.STANDALONE.get());

    private static String threadName() {
        return Thread.currentThread().getName();
    }

    /** The threads that ran a callback after a grant, a refusal, a timeout, a release and so on. */
    private List<String> threadsOfCallbacks(UnaryOperator<LatchkeyBuilder> settings) {
        try (TcpProxy proxy = TcpProxy.to(rig.primary());
                Latchkey client = settings.apply(rig.builder(proxy.uri())).connect()) {
            Lease taken = rig.connect().lock("taken").acquire(AMPLE);
            Lease closing = client.lock("closing").acquire(AMPLE);
            // No future may complete before its callback is attached.
            proxy.blackhole();
            List<CompletableFuture<String>> threads = new ArrayList<>();
            Consumer<CompletableFuture<?>> watch = future -> {
                CompletableFuture<String> thread = new CompletableFuture<>();
                future.whenComplete((result, failure) -> thread.complete(threadName()));
                threads.add(thread);
            };
            watch.accept(client.lock("a").acquireAsync(AMPLE).thenAccept(Lease::closeAsync));
            watch.accept(client.multiLock(List.of("b", "c")).acquireAsync(AMPLE).thenAccept(Lease::closeAsync));
            watch.accept(client.lock("taken").tryAcquireAsync());
            watch.accept(client.lock("taken").acquireAsync(Duration.ofSeconds(1)));
            watch.accept(client.semaphore("pool", 1).resizeAsync(2));
            watch.accept(closing.closeAsync());
            CompletableFuture<String> work = client.lock("d").callAsync(AMPLE, lease -> completedFuture(threadName()));
            watch.accept(work);
            proxy.restore();

            List<String> names =
                    new ArrayList<>(threads.stream().map(Caller::resultOf).toList());
            names.add(resultOf(work));
            taken.close();
            return names;
        }
    }

    @Test
    void futuresCompleteOnCallbackThreads() {
        assertThat(threadsOfCallbacks(builder -> builder)).allMatch(name -> name.startsWith("latchkey-callback-"));
    }

    @Test
    void orOnTheUsersExecutor() {
        ExecutorService executor = Executors.newSingleThreadExecutor(task -> new Thread(task, "mine"));
        try {
            assertThat(threadsOfCallbacks(builder -> builder.executor(executor)))
                    .containsOnly("mine");
        } finally {
            executor.shutdown();
        }
    }

    @Test
    void anExecutorThatRefusesLosesNoGrant() {
        ExecutorService stopped = Executors.newSingleThreadExecutor();
        stopped.shutdown();

        Lockable lock = rig.connect(builder -> builder.executor(stopped)).lock("stock");

        CompletableFuture<String> thread = lock.callAsync(AMPLE, lease -> completedFuture(threadName()));
        assertThat(resultOf(thread)).startsWith("latchkey-callback-");
        rig.assertNothingHeld();
    }

    @Test
    void callbacksAndListenersThatHangHoldUpNoRenewalNoLossNoticeAndNoBlockingCall() {
        Duration lease = Duration.ofSeconds(3);
        CompletableFuture<Boolean> mayReturn = new CompletableFuture<>();
        CompletableFuture<String> listenerThread = new CompletableFuture<>();
        LatchkeyListener hanging = new LatchkeyListener() {
            @Override
            public void acquired(Kind kind, String name, Duration waited) {
                listenerThread.complete(threadName());
                mayReturn.join();
            }
        };
        try (Rig brief = Rig.on(rig.redis(), lease)) {
            Latchkey client = brief.connect(builder -> builder.listener(hanging));
            Lease kept = client.lock("kept").acquire(AMPLE);
            for (int i = 0; i < 8; i++) {
                client.lock("hung:" + i).callAsync(AMPLE, held -> completedFuture(mayReturn.join()));
            }

            CompletableFuture<String> noticeThread = new CompletableFuture<>();
            client.lock("lost")
                    .withMaxHold(lease.multipliedBy(3).dividedBy(2))
                    .acquire(AMPLE)
                    .onLost(() -> noticeThread.complete(threadName()));

            assertThat(resultOf(noticeThread)).startsWith("latchkey-notice-");
            assertThat(resultOf(listenerThread)).startsWith("latchkey-events-");
            assertThat(kept.isValid()).isTrue();
            kept.close();
            mayReturn.complete(true);
            brief.assertNothingHeld();
        } finally {
            mayReturn.complete(true);
        }
    }

    @Test
    @EnabledForJreRange(minVersion = 21)
    void waitingAndHoldingPinNoCarrierOfVirtualThreads() throws ReflectiveOperationException {
        // In each style, more than the 256 carriers that the scheduler will ever start.
        int perStyle = 300;
        ExecutorService virtual = (ExecutorService)
                Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
        Latchkey client = rig.connect();
        Lease gate = rig.connect().lock("stock").acquire(AMPLE);
        CountDownLatch allInside = new CountDownLatch(perStyle * Style.values().length);
        CompletableFuture<Boolean> mayLeave = new CompletableFuture<>();
        List<Future<?>> readers = new ArrayList<>();
        for (Style style : Style.values()) {
            for (int i = 0; i < perStyle; i++) {
                readers.add(virtual.submit(
                        () -> style.hold(client.readWriteLock("stock").read(), AMPLE, lease -> {
                            allInside.countDown();
                            mayLeave.join();
                        })));
            }
        }

        try {
            Stored.awaitWaiters(rig, "stock", readers.size());
            resultOf(virtual.submit(gate::close));
            assertThat(resultOf(virtual.submit(() -> allInside.await(AMPLE.toSeconds(), SECONDS))))
                    .isTrue();
        } finally {
            mayLeave.complete(true);
            virtual.shutdown();
        }
        readers.forEach(Caller::resultOf);
        rig.assertNothingHeld();
    }
}
