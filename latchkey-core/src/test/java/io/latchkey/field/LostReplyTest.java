package io.latchkey.field;

import static io.latchkey.contract.Caller.resultOf;
import static io.latchkey.support.Rig.AMPLE;
import static org.assertj.core.api.Assertions.assertThat;

import io.latchkey.DistributedSemaphore;
import io.latchkey.Latchkey;
import io.latchkey.Lease;
import io.latchkey.contract.Caller;
import io.latchkey.contract.Primitive;
import io.latchkey.contract.Stored;
import io.latchkey.support.Rig;
import io.latchkey.support.SharedRedis;
import io.latchkey.testkit.TcpProxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A command that ran, but whose reply was lost with its socket, counts once. */
class LostReplyTest {
    private static final String NAME = "the-stock";

    private final Rig rig = Rig.on(SharedRedis.STANDALONE.get());
    private final TcpProxy proxy = TcpProxy.to(rig.primary());
    private final Latchkey unlucky = rig.connect(proxy.uri());
    private final Latchkey other = rig.connect();

    @AfterEach
    void nothingLeaked() {
        try (proxy;
                rig) {
            rig.assertNothingHeld();
        }
    }

    @ParameterizedTest
    @EnumSource
    void anAcquireIsGrantedOnceAndOneReleaseFreesIt(Primitive primitive) {
        CompletableFuture<Void> cut = proxy.dropReplyTo(NAME);

        try (Lease lease = primitive.of(unlucky, NAME).acquire(AMPLE)) {
            resultOf(cut);
            assertThat(lease.isValid()).isTrue();
            assertThat(primitive.rival(other, NAME).tryAcquire()).isEmpty();
        }

        primitive.rival(other, NAME).tryAcquire().orElseThrow().close();
    }

    @ParameterizedTest
    @EnumSource
    void aReleaseDoesNotFreeTheNextHolder(Primitive primitive) {
        Lease first = primitive.of(unlucky, NAME).acquire(AMPLE);
        CompletableFuture<Lease> waiter = primitive.rival(other, NAME).acquireAsync(AMPLE);
        Stored.awaitWaiters(rig, NAME, 1);
        CompletableFuture<Void> cut = proxy.dropReplyTo(NAME);

        first.close();

        resultOf(cut);
        try (Lease next = resultOf(waiter)) {
            unlucky.lock("reconnected").acquire(AMPLE).close();
            assertThat(primitive.of(unlucky, NAME).tryAcquire()).isEmpty();
            assertThat(next.isValid()).isTrue();
        }
    }

    @Test
    void aPermitIsTakenOnceAndGivenBackOnce() {
        DistributedSemaphore semaphore = unlucky.semaphore(NAME, 5);
        Lease kept = semaphore.acquire(AMPLE);

        CompletableFuture<Void> cut = proxy.dropReplyTo(NAME);
        Lease lease = semaphore.acquire(AMPLE);
        resultOf(cut);
        assertFreePermits(3);

        cut = proxy.dropReplyTo(NAME);
        lease.close();
        resultOf(cut);
        unlucky.lock("reconnected").acquire(AMPLE).close();
        assertFreePermits(4);
        kept.close();
    }

    private void assertFreePermits(int count) {
        assertThat(other.semaphore(NAME, 5).permits(count + 1).tryAcquire()).isEmpty();
        other.semaphore(NAME, 5).permits(count).tryAcquire().orElseThrow().close();
    }

    @Test
    void holdsStayExclusiveWhileSocketsAreCutAtRandom() {
        AtomicBoolean isCutting = new AtomicBoolean(true);
        AtomicInteger inside = new AtomicInteger();
        AtomicLong lastToken = new AtomicLong();
        List<Caller<Boolean>> callers = new ArrayList<>();
        for (Latchkey client : List.of(unlucky, other)) {
            for (Primitive primitive :
                    List.of(Primitive.LOCK, Primitive.LOCK, Primitive.FAIR_LOCK, Primitive.MULTI_LOCK)) {
                callers.add(Caller.running(() -> {
                    while (isCutting.get()) {
                        primitive.of(client, NAME).run(AMPLE, lease -> {
                            assertThat(inside.incrementAndGet()).isOne();
                            assertThat(lastToken.getAndSet(lease.token(NAME))).isLessThan(lease.token(NAME));
                            LockSupport.parkNanos(200_000);
                            inside.decrementAndGet();
                        });
                    }
                }));
            }
        }

        try {
            Random random = new Random(7);
            for (int i = 0; i < 25; i++) {
                resultOf(proxy.dropReplyTo(NAME));
                unlucky.lock("reconnected").acquire(AMPLE).close();
                LockSupport.parkNanos(random.nextInt(20_000_000));
            }
        } finally {
            isCutting.set(false);
            callers.forEach(Caller::result);
        }
    }
}
