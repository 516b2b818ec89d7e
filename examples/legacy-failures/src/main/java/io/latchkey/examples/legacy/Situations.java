package io.latchkey.examples.legacy;

import static io.latchkey.examples.legacy.Doomed.CLOCK;
import static io.latchkey.examples.legacy.Doomed.CRASH;
import static io.latchkey.examples.legacy.Doomed.RACE;
import static io.latchkey.examples.legacy.Instance.LEASE;
import static io.latchkey.examples.legacy.Instance.WAIT;
import static io.latchkey.examples.legacy.Recipes.LIFE_MILLIS;
import static java.lang.System.currentTimeMillis;

import io.latchkey.Lease;
import io.latchkey.LeaseLostException;
import io.latchkey.testkit.ChildJvm;
import io.latchkey.testkit.FakeClock;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.Lock;

/** Each situation is played with a recipe and then with Latchkey, by the instances A and B. */
record Situations(Instance a, Instance b) {
    private static final String TWO_HOLDERS = "Does a second caller get the lock while it is held?";

    /** Leaves behind what {@link #crash} and {@link #race} need. Empty where a JVM's clock cannot be moved. */
    Optional<Finding> fastClockThenKill(String uri) {
        ChildJvm.Builder jvm = ChildJvm.of(Doomed.class).args(uri);
        if (FakeClock.isAvailable()) {
            jvm.clockOffset(Duration.ofHours(1));
        }
        // Dated a minute ahead, so that the time which the JVM takes to start cannot make it stale.
        require(a.recipes().acquiredAt(CLOCK, currentTimeMillis() + 60_000));
        try (Lease held = a.latchkey().lock(CLOCK).acquire(WAIT);
                ChildJvm doomed = jvm.start()) {
            boolean recipeTook = doomed.awaitLine("recipe").endsWith("true");
            boolean latchkeyTook = doomed.awaitLine("latchkey").endsWith("true");
            held.ensureValid();
            doomed.awaitLine("between");
            doomed.kill();
            return Optional.of(new Finding(
                            "A caller's clock is an hour fast.", TWO_HOLDERS, "acquired-at", recipeTook, latchkeyTook))
                    .filter(finding -> FakeClock.isAvailable());
        }
    }

    Finding crash() {
        Optional<Lease> next = b.latchkey().lock(CRASH).tryAcquire(WAIT);
        next.ifPresent(Lease::close);
        return new Finding(
                "The holder is killed between SETNX and EXPIRE.",
                "Does the lock stay taken for ever?",
                "setnx",
                !b.recipes().setnx(CRASH) && b.recipes().neverExpires(CRASH),
                next.isEmpty());
    }

    Finding race() {
        long now = currentTimeMillis();
        require(a.recipes().acquiredAt(RACE, now - 2 * LIFE_MILLIS));
        AtomicBoolean aWon = new AtomicBoolean();
        boolean bWon =
                b.recipes().acquiredAt(RACE, now + 1, () -> aWon.set(a.recipes().acquiredAt(RACE, now)));
        require(aWon.get() && !bWon);
        a.recipes().deleteIfEqual(RACE, now);
        boolean recipeIsStuck = !b.recipes().acquiredAt(RACE, now + 2);

        CompletableFuture<Lease> ofA = a.latchkey().lock(RACE).acquireAsync(WAIT);
        CompletableFuture<Lease> ofB = b.latchkey().lock(RACE).acquireAsync(WAIT);
        Lease winner = ofA.applyToEither(ofB, lease -> lease).join();
        // As in the recipe, the loser gives up.
        Instance loser = ofA.cancel(false) ? a : b;
        ofB.cancel(false);
        winner.close();
        Optional<Lease> next = loser.latchkey().lock(RACE).tryAcquire(Duration.ofMillis(LIFE_MILLIS));
        next.ifPresent(Lease::close);
        return new Finding(
                "Two callers race for a dead holder's lock, and the loser's GETSET comes last.",
                "Is the lock still taken after the winner unlocks?",
                "acquired-at",
                recipeIsStuck,
                next.isEmpty());
    }

    Finding slowHolder() throws InterruptedException {
        require(a.recipes().setnx("slow-1"));
        require(a.recipes().acquiredAt("slow-2", currentTimeMillis()));
        require(a.recipes().expiresAt("slow-3", currentTimeMillis()));
        return a.latchkey().lock("slow").call(WAIT, lease -> {
            Thread.sleep(LEASE.plusMillis(500).toMillis());
            return new Finding(
                    "The holder works for longer than the lock's timeout, or Latchkey's lease.",
                    TWO_HOLDERS,
                    "all three",
                    b.recipes().setnx("slow-1")
                            && b.recipes().acquiredAt("slow-2", currentTimeMillis())
                            && b.recipes().expiresAt("slow-3", currentTimeMillis()),
                    b.canTake("slow"));
        });
    }

    Finding sameMillisecond() {
        String name = "same-millisecond";
        long now = currentTimeMillis();
        require(a.recipes().acquiredAt(name, now) && !b.recipes().acquiredAt(name, now));
        b.recipes().deleteIfEqual(name, now);
        boolean recipeTook = b.recipes().acquiredAt(name, now + 1);

        boolean latchkeyTook = a.latchkey().lock(name).call(WAIT, () -> {
            Lock lock = b.latchkey().lock(name).asLock();
            require(!lock.tryLock());
            try {
                lock.unlock();
            } catch (IllegalMonitorStateException expected) {
                // B holds nothing, and is told so.
            }
            return b.canTake(name);
        });
        return new Finding(
                "A caller fails to lock in the holder's millisecond, and unlocks in finally.",
                TWO_HOLDERS,
                "acquired-at",
                recipeTook,
                latchkeyTook);
    }

    Finding lateUnlock() {
        String name = "late-unlock";
        long now = currentTimeMillis();
        require(a.recipes().expiresAt(name, now - 2 * LIFE_MILLIS)
                && b.recipes().expiresAt(name, now));
        a.recipes().delete(name);
        boolean recipeTook = a.recipes().expiresAt(name, now);

        Lease late = a.latchkey().lock(name).withMaxHold(Duration.ofMillis(100)).acquire(WAIT);
        boolean latchkeyTook = b.latchkey().lock(name).call(WAIT, () -> {
            try {
                late.close();
            } catch (LeaseLostException expected) {
                // A learns that its work was not protected to the end.
            }
            return a.canTake(name);
        });
        return new Finding(
                "A holder whose time ran out unlocks after its successor has locked.",
                TWO_HOLDERS,
                "expires-at",
                recipeTook,
                latchkeyTook);
    }

    private static void require(boolean wentAsPlanned) {
        if (!wentAsPlanned) {
            throw new IllegalStateException("The situation could not be set up");
        }
    }
}
