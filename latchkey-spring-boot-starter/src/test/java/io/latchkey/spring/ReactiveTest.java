package io.latchkey.spring;

import static io.latchkey.spring.App.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.latchkey.Lease;
import io.latchkey.LeaseLostException;
import io.latchkey.LockTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.aspectj.lang.JoinPoint;
import org.aspectj.lang.annotation.Aspect;
import org.aspectj.lang.annotation.Before;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

@SuppressWarnings("try")
class ReactiveTest {
    private static final App app = App.of(Service.class, Audit.class).start();
    private static final Mono<Long> TOKEN =
            Mono.deferContextual(context -> Mono.just(context.get(Lease.class).token()));
    private final Service service = app.bean(Service.class);

    @AfterAll
    static void close() {
        app.close();
    }

    static class Service {
        @Locked(name = "r", key = "#key", waitTime = "30s")
        public <T> Mono<T> mono(Object key, Supplier<Mono<T>> work) {
            return work.get();
        }

        @Locked(name = "r", key = "#key", waitTime = "0s")
        public <T> Mono<T> hurried(Object key, Supplier<Mono<T>> work) {
            return work.get();
        }

        @Locked(name = "r", key = "#key", waitTime = "0s")
        public <T> T plain(Object key, Supplier<T> work) {
            return work.get();
        }

        @Locked(name = "r", key = "#key", waitTime = "0s", fallback = "sorry")
        public Flux<String> flux(String key, Flux<String> work) {
            return work;
        }

        Flux<String> sorry(String key, Flux<String> work) {
            return Flux.just("no", key);
        }

        @Locked(name = "r", key = "#key", waitTime = "0s", skipIfBusy = true)
        public Mono<String> audited(String key) {
            return Mono.just("ran");
        }

        @Locked(name = "brief", maxHold = "1s")
        public Flux<String> brief(Flux<String> work) {
            return work;
        }
    }

    @Aspect
    static class Audit {
        final AtomicInteger calls = new AtomicInteger();

        @Before("execution(* io.latchkey.spring.ReactiveTest.Service.audited(..))")
        public void count(JoinPoint call) {
            calls.addAndGet(call.getArgs().length);
        }
    }

    @Test
    void eachSubscriptionTakesTheLockAndCallsTheMethod() {
        Mono<Long> token =
                service.mono("each", () -> Mono.just(CurrentLease.get().token()));
        assertThat(app.isHeld("r:each")).isFalse();
        assertThat(token.block()).isLessThan(token.block());
        assertThat(app.isHeld("r:each")).isFalse();
    }

    @Test
    void aFluxHoldsTheLockUntilItEnds() {
        Sinks.Many<String> work = Sinks.many().unicast().onBackpressureBuffer();
        var result = service.flux("flux", work.asFlux()).collectList().toFuture();
        await().atMost(PATIENCE).until(() -> work.currentSubscriberCount() == 1);
        work.tryEmitNext("a");
        assertThat(app.isHeld("r:flux")).isTrue();
        work.tryEmitComplete();
        assertThat(result.join()).containsExactly("a");
        assertThat(app.isHeld("r:flux")).isFalse();
    }

    @Test
    void anErrorReleases() {
        assertThatThrownBy(service.mono("error", () -> Mono.error(new ArithmeticException()))::block)
                .isInstanceOf(ArithmeticException.class);
        assertThat(app.isHeld("r:error")).isFalse();
    }

    @Test
    void aBusyLockNeverCallsTheMethod() {
        AtomicInteger calls = new AtomicInteger();
        try (Lease rival = app.rivalTakes("r:busy")) {
            assertThatThrownBy(service.hurried("busy", () -> Mono.just(calls.incrementAndGet()))::block)
                    .isInstanceOf(LockTimeoutException.class);
            assertThat(service.audited("busy").block()).isNull();
            assertThat(service.flux("busy", Flux.never()).collectList().block()).containsExactly("no", "busy");
        }
        assertThat(calls).hasValue(0);
    }

    @Test
    void cancellingAtAnyMomentLeavesNothingHeld() {
        Random random = new Random(7);
        for (int i = 0; i < 300; i++) {
            Disposable subscription = service.mono("cancelled", Mono::never).subscribe();
            LockSupport.parkNanos(random.nextInt(2_000_000));
            subscription.dispose();
        }
        assertThat(service.mono("cancelled", () -> Mono.just(1)).block()).isOne();
        app.rivalTakes("r:cancelled").close();
    }

    @Test
    void concurrentSubscriptionsExcludeEachOther() {
        AtomicInteger count = new AtomicInteger();
        Flux.range(0, 50)
                .flatMap(i -> service.mono(
                        "count",
                        () -> Mono.just(count.get() + 1)
                                .delayElement(Duration.ofMillis(1))
                                .doOnNext(count::set)))
                .blockLast();
        assertThat(count).hasValue(50);
    }

    @Test
    void nestedCallsShareTheHold() {
        List<Long> tokens = service.mono(
                        "nested",
                        () -> Flux.concat(
                                        TOKEN,
                                        Mono.just(service.plain(
                                                "nested",
                                                () -> CurrentLease.get().token())),
                                        Mono.defer(() -> service.hurried("nested", () -> TOKEN)),
                                        service.hurried(
                                                List.of("nested", "more"),
                                                () -> Mono.just(0L).filter(zero -> !app.isHeld("r:more"))),
                                        Mono.just(0L).filter(zero -> !app.isHeld("r:nested")))
                                .collectList())
                .block();
        assertThat(tokens).hasSize(3).containsOnly(tokens.get(0));
        assertThat(app.isHeld("r:nested") || app.isHeld("r:more")).isFalse();
    }

    @Test
    void aSubscriptionKeepsTheHoldOfABlockingCaller() {
        Sinks.One<String> work = Sinks.one();
        CompletableFuture<String> result = service.plain(
                        "caller",
                        () -> List.of(service.hurried("caller", work::asMono).toFuture()))
                .get(0);
        assertThat(app.isHeld("r:caller")).isTrue();
        work.tryEmitValue("value");
        assertThat(result.join()).isEqualTo("value");
        assertThat(app.isHeld("r:caller")).isFalse();
    }

    @Test
    void aLostLeaseCancelsTheWork() {
        CompletableFuture<Boolean> isCancelled = new CompletableFuture<>();
        assertThatThrownBy(service.brief(Flux.<String>never().doOnCancel(() -> isCancelled.complete(true)))::blockLast)
                .isInstanceOf(LeaseLostException.class);
        assertThat(isCancelled).succeedsWithin(PATIENCE);
    }

    @Test
    void aspectsStillApply() {
        assertThat(service.audited("audited").block()).isEqualTo("ran");
        assertThat(app.bean(Audit.class).calls).hasValue(1);
    }
}
