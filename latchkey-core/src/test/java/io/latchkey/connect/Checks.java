package io.latchkey.connect;

import static io.latchkey.contract.Caller.resultOf;
import static io.latchkey.support.Rig.AMPLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.latchkey.Latchkey;
import io.latchkey.LatchkeyBuilder;
import io.latchkey.Lease;
import io.latchkey.contract.Primitive;
import io.latchkey.contract.Stored;
import io.latchkey.support.Rig;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.concurrent.CompletableFuture;
import org.assertj.core.api.AbstractThrowableAssert;

/** What the tests of connecting ask of a client that works, and of one that is refused. */
final class Checks {
    /** In every password, right or wrong, so that one search finds any of them. */
    static final String SECRET = "s3cret";

    private Checks() {}

    /** Every primitive excludes, queues and wakes between the two. */
    static void assertTheyCoordinate(Rig rig, Latchkey here, Latchkey there) {
        for (Primitive primitive : Primitive.values()) {
            Lease held = primitive.of(here, "stock").acquire(AMPLE);
            CompletableFuture<Lease> waiter = primitive.rival(there, "stock").acquireAsync(AMPLE);
            Stored.awaitWaiters(rig, "stock", 1);
            held.close();
            resultOf(waiter).close();
        }
        rig.assertNothingHeld();
    }

    /** Connecting fails with exactly this type, and no password is anywhere in the error. */
    static AbstractThrowableAssert<?, ?> assertRefused(LatchkeyBuilder builder, Class<?> type) {
        Throwable failure = catchThrowable(() -> builder.connect().close());
        assertThat(failure).isExactlyInstanceOf(type);
        assertThat(stackTraceOf(failure)).doesNotContain(SECRET);
        return assertThat(failure);
    }

    static String stackTraceOf(Throwable failure) {
        StringWriter text = new StringWriter();
        failure.printStackTrace(new PrintWriter(text));
        return text.toString();
    }
}
