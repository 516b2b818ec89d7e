package io.latchkey.spring;

import static io.latchkey.spring.App.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.latchkey.Lease;
import io.latchkey.LeaseLostException;
import io.latchkey.LockTimeoutException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import reactor.core.publisher.Mono;

class FuturesTest {
    private static final App app = App.of(Service.class).start();
    private final Service service = app.bean(Service.class);
    private final CompletableFuture<String> work = new CompletableFuture<>();

    @AfterAll
    static void close() {
        app.close();
    }

    @EnableAsync(proxyTargetClass = true)
    static class Service {
        @Locked(name = "f", key = "#key", waitTime = "0s")
        public <T> CompletableFuture<T> future(String key, Supplier<CompletableFuture<T>> work) {
            return work.get();
        }

        @Locked(name = "f", key = "#key", waitTime = "0s")
        public <T> T plain(String key, Supplier<T> work) {
            return work.get();
        }

        @Locked(name = "f", key = "#key", waitTime = "0s", skipIfBusy = true)
        public CompletionStage<String> skipping(String key) {
            return CompletableFuture.completedStage("ran");
        }

        @Locked(name = "brief", maxHold = "1s")
        public <T> CompletableFuture<T> brief(CompletableFuture<T> work) {
            return work;
        }

        @Async
        @Locked(name = "f", key = "#key")
        public <T> CompletableFuture<T> async(String key, Supplier<CompletableFuture<T>> work) {
            return work.get();
        }

        @Async
        @Locked(name = "f", key = "#key")
        public void forgotten(String key, Runnable work) {
            work.run();
        }

        @Locked(name = "f", key = "#key")
        public <T> Future<T> old(String key, FutureTask<T> work) {
            CompletableFuture.delayedExecutor(200, TimeUnit.MILLISECONDS).execute(work);
            return work;
        }
    }

    @Test
    void aFutureHoldsTheLockUntilItCompletes() {
        CompletableFuture<String> result = service.future("done", () -> work);
        assertThat(app.isHeld("f:done")).isTrue();
        work.complete("value");
        assertThat(result).succeedsWithin(PATIENCE).isEqualTo("value");
        assertThat(app.isHeld("f:done")).isFalse();
    }

    @Test
    void aFailedFutureReleases() {
        CompletableFuture<String> result = service.future("failed", () -> work);
        work.completeExceptionally(new ArithmeticException());
        assertFails(result, ArithmeticException.class);
        assertThat(app.isHeld("f:failed")).isFalse();
    }

    @Test
    void cancellingCancelsTheWorkAndReleases() {
        service.future("cancelled", () -> work).cancel(true);
        assertThat(work).isCancelled();
        app.rivalTakes("f:cancelled").close();
    }

    @Test
    void aCallersTimeoutDoesNotReleaseWorkThatGoesOn() {
        service.future("late", () -> work).completeExceptionally(new TimeoutException());
        assertThat(app.isHeld("f:late")).isTrue();
        work.complete("");
        app.rivalTakes("f:late").close();
    }

    @Test
    void twoCallsFromOneThreadExcludeEachOther() {
        AtomicBoolean hasRun = new AtomicBoolean();
        CompletableFuture<String> first = service.future("twice", () -> work);
        assertFails(
                service.future("twice", () -> CompletableFuture.completedFuture(hasRun.getAndSet(true))),
                LockTimeoutException.class);
        assertThat(service.skipping("twice")).succeedsWithin(PATIENCE).isNull();
        assertThat(hasRun).isFalse();
        work.complete("");
        first.join();
        assertThat(service.skipping("twice")).succeedsWithin(PATIENCE).isEqualTo("ran");
    }

    @Test
    void aFutureKeepsTheHoldOfACallerThatHasReturned() {
        AtomicBoolean isShared = new AtomicBoolean();
        CompletableFuture<String> result = app.latchkey()
                .lock("f:outer")
                .call(
                        PATIENCE,
                        outer -> service.future("outer", () -> {
                            isShared.set(CurrentLease.get().token() == outer.token());
                            return work;
                        }));
        assertThat(isShared).isTrue();
        assertThat(app.isHeld("f:outer")).isTrue();
        work.complete("");
        result.join();
        assertThat(app.isHeld("f:outer")).isFalse();
    }

    @Test
    void aFutureThatEndsFirstLeavesItsCallersHold() {
        service.plain("first", () -> {
            CompletableFuture<String> result = service.future("first", () -> work);
            work.complete("");
            result.join();
            return assertThat(app.isHeld("f:first")).isTrue();
        });
        assertThat(app.isHeld("f:first")).isFalse();
    }

    @Test
    void aLeaseLostBeforeTheEndFailsTheFuture() {
        CompletableFuture<String> result = service.brief(work);
        app.rivalTakes("brief").close();
        work.complete("");
        assertFails(result, LeaseLostException.class);
    }

    @Test
    void anAsyncMethodWaitsAndHoldsOnTheExecutorsThread() {
        CompletableFuture<Boolean> isReentrant = new CompletableFuture<>();
        CompletableFuture<String> result = service.async("async", () -> {
            long nested = app.latchkey().lock("f:async").call(Duration.ZERO, Lease::token);
            isReentrant.complete(nested == CurrentLease.get().token());
            return work;
        });
        assertThat(isReentrant).succeedsWithin(PATIENCE).isEqualTo(true);
        assertThat(app.isHeld("f:async")).isTrue();
        work.complete("value");
        assertThat(result).succeedsWithin(PATIENCE).isEqualTo("value");
        assertThat(app.isHeld("f:async")).isFalse();
    }

    @Test
    void anAsyncVoidMethodHoldsWhileItRuns() {
        CompletableFuture<Boolean> wasHeld = new CompletableFuture<>();
        service.forgotten("void", () -> wasHeld.complete(app.isHeld("f:void")));
        assertThat(wasHeld).succeedsWithin(PATIENCE).isEqualTo(true);
        app.rivalTakes("f:void").close();
    }

    @Test
    void aFutureWithoutCallbacksIsWaitedFor() throws Exception {
        assertThat(service.old("old", new FutureTask<>(() -> app.isHeld("f:old")))
                        .get())
                .isTrue();
    }

    @Test
    void anUndeclaredPublisherIsRefused() {
        assertThatIllegalStateException()
                .isThrownBy(() -> service.plain("mono", Mono::empty))
                .withMessageContaining("Declare it as Mono or Flux");
    }

    private static void assertFails(CompletableFuture<?> future, Class<? extends Throwable> cause) {
        assertThat(future).failsWithin(PATIENCE).withThrowableThat().withCauseInstanceOf(cause);
    }
}
