package io.latchkey.contract;

import static io.latchkey.contract.Caller.failureOf;
import static io.latchkey.contract.Caller.resultOf;
import static io.latchkey.support.Rig.AMPLE;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import io.latchkey.Lease;
import io.latchkey.Lockable;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The forms that return futures. */
class AsyncContractTest extends Contract {

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "READ_LOCK")
    void twoAcquiresFromOneThreadExcludeEachOther(Primitive primitive) {
        Lockable lock = primitive.of(here, NAME);
        Lease first = resultOf(lock.acquireAsync(AMPLE));
        CompletableFuture<Optional<Lease>> second = lock.tryAcquireAsync(AMPLE);
        awaitWaiters(1);
        assertThat(second).isNotDone();

        first.close();

        resultOf(second).orElseThrow().close();
    }

    @ParameterizedTest
    @EnumSource
    void endingAFutureEarlyInAnyWayGivesUpTheWait(Primitive primitive) {
        Lockable lock = primitive.of(here, NAME);
        Duration hour = Duration.ofHours(1);
        List<Consumer<CompletableFuture<?>>> endings = List.of(
                future -> future.cancel(false),
                future -> future.complete(null),
                future -> future.orTimeout(1, NANOSECONDS));

        try (Lease rival = primitive.rival(there, NAME).acquire(AMPLE)) {
            for (Consumer<CompletableFuture<?>> ending : endings) {
                List<CompletableFuture<?>> waits = List.of(
                        lock.acquireAsync(hour),
                        lock.tryAcquireAsync(hour),
                        lock.callAsync(hour, lease -> fail("The work ran")));
                awaitWaiters(waits.size());

                waits.forEach(ending);

                awaitWaiters(0);
            }
            assertThat(rival.isValid()).isTrue();
        }
    }

    @ParameterizedTest
    @EnumSource
    void cancellingCallAsyncCancelsTheWorkAndReleases(Primitive primitive) {
        CompletableFuture<Lease> started = new CompletableFuture<>();
        CompletableFuture<String> work = new CompletableFuture<>();
        CompletableFuture<String> result = primitive.of(here, NAME).callAsync(AMPLE, lease -> {
            started.complete(lease);
            return work;
        });
        Lease lease = resultOf(started);

        result.cancel(true);

        primitive.rival(there, NAME).acquire(AMPLE).close();
        assertThat(work).isCancelled();
        assertThat(lease.isValid()).isFalse();
    }

    @Test
    void workThatOutlivesATimeoutOnItsResultKeepsItsLease() {
        CompletableFuture<Lease> started = new CompletableFuture<>();
        CompletableFuture<String> work = new CompletableFuture<>();
        CompletableFuture<String> result = here.lock(NAME).callAsync(AMPLE, lease -> {
            started.complete(lease);
            return work;
        });
        Lease lease = resultOf(started);

        assertThat(failureOf(result.orTimeout(1, NANOSECONDS))).isInstanceOf(TimeoutException.class);

        assertThat(there.lock(NAME).tryAcquire()).isEmpty();
        assertThat(lease.isValid()).isTrue();
        work.complete("done");
    }

    @ParameterizedTest
    @EnumSource
    void callAsyncReleasesHoweverItsWorkEnds(Primitive primitive) {
        Lockable lock = primitive.of(here, NAME);
        RuntimeException thrown = new IllegalStateException("out of stock");

        CompletableFuture<String> sold = lock.callAsync(AMPLE, lease -> completedFuture("sold"));
        assertThat(resultOf(sold)).isEqualTo("sold");
        assertThat(failureOf(lock.callAsync(AMPLE, lease -> {
                    throw thrown;
                })))
                .isSameAs(thrown);
        assertThat(failureOf(lock.callAsync(AMPLE, lease -> null))).hasMessageContaining("returned null");

        primitive.rival(there, NAME).tryAcquire().orElseThrow().close();
    }

    @ParameterizedTest
    @EnumSource
    void aCallbackMayBlockOnAnotherLock(Primitive primitive) {
        Lease rival = primitive.rival(there, NAME).acquire(AMPLE);
        CompletableFuture<String> nested = primitive
                .of(here, NAME)
                .acquireAsync(AMPLE)
                .thenApply(lease -> {
                    try (lease) {
                        return here.lock("other").call(AMPLE, () -> "nested");
                    }
                });

        rival.close();

        assertThat(resultOf(nested)).isEqualTo("nested");
    }
}
