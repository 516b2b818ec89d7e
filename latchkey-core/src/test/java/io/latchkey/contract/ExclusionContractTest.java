package io.latchkey.contract;

import static io.latchkey.contract.Caller.resultOf;
import static io.latchkey.support.Rig.AMPLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.fail;

import io.latchkey.Kind;
import io.latchkey.Latchkey;
import io.latchkey.Lease;
import io.latchkey.LockTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** One holder at a time, in every style. */
class ExclusionContractTest extends Contract {

    @ParameterizedTest
    @MethodSource("everyPrimitiveAndStyle")
    void aHoldExcludesRivalsInEveryClientUntilItsReleaseReturns(Primitive primitive, Style style) {
        style.hold(primitive.of(here, NAME), AMPLE, lease -> {
            assertThat(primitive.rival(there, NAME).tryAcquire()).isEmpty();
            assertThat(resultOf(primitive.rival(here, NAME).tryAcquireAsync())).isEmpty();
            lease.ifPresent(Lease::ensureValid);
        });

        primitive.rival(there, NAME).tryAcquire().orElseThrow().close();
    }

    @ParameterizedTest
    @MethodSource("everyPrimitiveAndStyle")
    void aWaitOfZeroIsBusyWithoutRunningTheWork(Primitive primitive, Style style) {
        Lease rival = primitive.rival(there, NAME).acquire(AMPLE);

        assertThatThrownBy(() -> style.hold(primitive.of(here, NAME), Duration.ZERO, lease -> fail("The work ran")))
                .isInstanceOf(LockTimeoutException.class);

        rival.close();
        primitive.rival(there, NAME).tryAcquire().orElseThrow().close();
    }

    @ParameterizedTest
    @MethodSource("everyPrimitiveAndStyle")
    void whatTheWorkThrowsPassesThroughAndTheLockIsFree(Primitive primitive, Style style) {
        RuntimeException thrown = new IllegalStateException("out of stock");

        assertThatThrownBy(() -> style.hold(primitive.of(here, NAME), AMPLE, lease -> {
                    throw thrown;
                }))
                .isSameAs(thrown);

        primitive.rival(there, NAME).tryAcquire().orElseThrow().close();
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "READ_LOCK")
    void underContentionHoldsNeverOverlapAndTokensRise(Primitive primitive) {
        int rounds = 15;
        AtomicInteger inside = new AtomicInteger();
        List<Long> tokens = Collections.synchronizedList(new ArrayList<>());
        List<Caller<Boolean>> callers = new ArrayList<>();
        for (Latchkey client : List.of(here, there)) {
            for (Style style : Style.values()) {
                callers.add(Caller.running(() -> {
                    for (int i = 0; i < rounds; i++) {
                        style.hold(primitive.of(client, NAME), AMPLE, lease -> {
                            assertThat(inside.incrementAndGet()).isOne();
                            lease.ifPresent(held -> tokens.add(held.token(NAME)));
                            LockSupport.parkNanos(100_000);
                            inside.decrementAndGet();
                        });
                    }
                }));
            }
        }

        callers.forEach(Caller::result);

        int stylesWithTokens = Style.values().length - 1;
        assertThat(tokens).hasSize(2 * stylesWithTokens * rounds).isSorted().doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @EnumSource
    void otherNamesAreNotAffected(Primitive primitive) {
        try (Lease lease = primitive.of(here, NAME).acquire(AMPLE)) {
            primitive.rival(there, "other").tryAcquire().orElseThrow().close();
            assertThat(lease.isValid()).isTrue();
        }
    }

    @Test
    void allLocksShareTheirNamesAndSemaphoresHaveTheirOwn() {
        for (Primitive held :
                List.of(Primitive.LOCK, Primitive.FAIR_LOCK, Primitive.WRITE_LOCK, Primitive.MULTI_LOCK)) {
            held.of(here, NAME).run(AMPLE, () -> {
                for (Primitive tried : Primitive.values()) {
                    Optional<Lease> lease = tried.of(there, NAME).tryAcquire();
                    lease.ifPresent(Lease::close);
                    assertThat(lease.isPresent())
                            .as("%s beside %s", tried, held)
                            .isEqualTo(tried.kind() == Kind.SEMAPHORE);
                }
            });
        }
    }
}
