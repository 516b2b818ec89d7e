package io.latchkey.internal.recipe;

import io.latchkey.Bridge;
import io.latchkey.internal.engine.Attempt;
import io.latchkey.internal.engine.Claim;
import io.latchkey.internal.engine.Context;
import io.latchkey.internal.engine.Engine;
import io.latchkey.internal.engine.Grant;
import java.util.concurrent.CompletableFuture;

/** Takes one claim, with the outcomes of {@link Engine#acquire}. */
public interface Taker {
    CompletableFuture<Grant> take(Claim claim, Attempt attempt);

    /** What every {@link Bridge} is underneath. */
    interface Wrapper extends Bridge {
        /** Called once per client. Its connections and timers end with the context's. */
        Taker wrap(Context context, Taker engine);
    }
}
