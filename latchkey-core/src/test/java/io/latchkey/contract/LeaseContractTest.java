package io.latchkey.contract;

import static io.latchkey.contract.Caller.failureOf;
import static io.latchkey.contract.Caller.resultOf;
import static io.latchkey.contract.Caller.since;
import static io.latchkey.support.Rig.AMPLE;
import static io.latchkey.support.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.latchkey.Latchkey;
import io.latchkey.Lease;
import io.latchkey.LeaseLostException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What a {@link Lease} promises. */
class LeaseContractTest extends Contract {
    private static final Duration MOMENT = Duration.ofMillis(5);

    @ParameterizedTest
    @EnumSource
    void tokensArePositiveFitADoubleAndRiseAcrossClients(Primitive primitive) {
        long last = 0;
        for (Latchkey client : List.of(here, here, there, here)) {
            try (Lease lease = primitive.of(client, NAME).acquire(AMPLE)) {
                assertThat(lease.token(NAME)).isGreaterThan(last).isLessThan(1L << 53);
                assertThat(lease.token())
                        .isEqualTo(primitive.names(NAME).stream()
                                .mapToLong(lease::token)
                                .max()
                                .orElseThrow());
                assertThatIllegalArgumentException().isThrownBy(() -> lease.token("other"));
                last = lease.token(NAME);
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aClosedLeaseIsInvalidAndClosingAgainFreesNobodyElse(Primitive primitive) {
        Lease first = primitive.of(here, NAME).acquire(AMPLE);
        first.close();

        try (Lease second = primitive.of(here, NAME).acquire(AMPLE)) {
            first.close();
            resultOf(first.closeAsync());

            assertThat(first.isValid()).isFalse();
            assertThatThrownBy(first::ensureValid)
                    .isInstanceOf(LeaseLostException.class)
                    .hasMessageContaining("closed");
            assertThat(second.isValid()).isTrue();
            assertThat(primitive.rival(there, NAME).tryAcquire()).isEmpty();
        }
    }

    @ParameterizedTest
    @EnumSource
    void anyThreadMayCloseItEvenAnInterruptedOne(Primitive primitive) {
        Lease lease =
                Caller.calling(() -> primitive.of(here, NAME).acquire(AMPLE)).result();

        Caller.running(() -> {
                    Thread.currentThread().interrupt();
                    lease.close();
                    assertThat(Thread.interrupted()).isTrue();
                })
                .result();

        primitive.rival(there, NAME).tryAcquire().orElseThrow().close();
    }

    @ParameterizedTest
    @EnumSource
    void closeAsyncInvalidatesAtOnceAndCannotBeCancelled(Primitive primitive) {
        Lease lease = primitive.of(here, NAME).acquire(AMPLE);

        lease.closeAsync().cancel(true);

        assertThat(lease.isValid()).isFalse();
        primitive.rival(there, NAME).acquire(AMPLE).close();
    }

    @ParameterizedTest
    @MethodSource("everyPrimitiveAndStyle")
    void aHolderThatOverrunsIsToldAndDoesNotFreeItsSuccessor(Primitive primitive, Style style) {
        CompletableFuture<Lease> successor = new CompletableFuture<>();
        Runnable takeOver =
                () -> successor.complete(primitive.rival(there, NAME).acquire(AMPLE));

        assertThatThrownBy(
                        () -> style.hold(primitive.of(here, NAME).withMaxHold(MOMENT), AMPLE, lease -> takeOver.run()))
                .isInstanceOf(LeaseLostException.class)
                .hasMessageContaining("maximum hold");

        // callAsync does not start work whose lease is already lost.
        if (!successor.isDone()) {
            takeOver.run();
        }
        assertThat(primitive.of(here, NAME).tryAcquire()).isEmpty();
        resultOf(successor).close();
    }

    @ParameterizedTest
    @EnumSource
    void aLostLeaseStaysLostAndSaysWhy(Primitive primitive) {
        long start = System.nanoTime();
        Duration limit = Duration.ofMillis(50);
        Lease lease = primitive.of(here, NAME).withMaxHold(limit).acquire(AMPLE);
        CompletableFuture<Duration> lostAfter = new CompletableFuture<>();
        lease.onLost(() -> lostAfter.complete(since(start)));

        assertThat(resultOf(lostAfter)).isGreaterThanOrEqualTo(limit);
        assertThat(lease.isValid()).isFalse();
        assertThatThrownBy(lease::ensureValid)
                .isInstanceOf(LeaseLostException.class)
                .hasMessageContainingAll(NAME, "maximum hold");
        rig.assertNothingHeld();
        assertThatThrownBy(lease::close).isInstanceOf(LeaseLostException.class);
        lease.close();
        assertThat(lease.isValid()).isFalse();
    }

    @ParameterizedTest
    @EnumSource
    void eachListenerRunsOnceWheneverItWasAddedButNotAfterAClose(Primitive primitive) {
        List<String> told = new CopyOnWriteArrayList<>();
        Lease closed = primitive.of(here, "closed").acquire(AMPLE);
        closed.onLost(() -> told.add("before the close"));
        closed.close();
        closed.onLost(() -> told.add("after the close"));
        Lease lost = primitive.of(here, NAME).withMaxHold(Duration.ofMillis(50)).acquire(AMPLE);
        lost.onLost(() -> told.add("early"));

        rig.assertNothingHeld();
        lost.onLost(() -> told.add("late"));

        eventually().untilAsserted(() -> assertThat(told).contains("early", "late"));
        assertThat(failureOf(lost.closeAsync())).isInstanceOf(LeaseLostException.class);
        assertThat(told).containsExactlyInAnyOrder("early", "late");
    }

    @Test
    void aListenerThatThrowsDoesNotStopTheNext() {
        Lease lease = here.lock(NAME).withMaxHold(Duration.ofMillis(100)).acquire(AMPLE);
        CompletableFuture<Boolean> next = new CompletableFuture<>();

        lease.onLost(() -> {
            throw new IllegalStateException("Thrown on purpose by a test's listener");
        });
        lease.onLost(() -> next.complete(true));

        assertThat(resultOf(next)).isTrue();
    }

    @Test
    void aSlowListenerHoldsOffTheNextHolderForATenthOfTheLeaseAndNoLonger() {
        Duration limit = Duration.ofMillis(500);
        CompletableFuture<Boolean> mayReturn = new CompletableFuture<>();
        long start = System.nanoTime();
        here.lock(NAME).withMaxHold(limit).acquire(AMPLE).onLost(mayReturn::join);

        try {
            there.lock(NAME).acquire(AMPLE).close();
            assertThat(since(start))
                    .isGreaterThanOrEqualTo(limit.plus(rig.lease().dividedBy(10)));
        } finally {
            mayReturn.complete(true);
        }
    }
}
