package io.latchkey;

import org.jspecify.annotations.Nullable;

/**
 * Latchkey could not get an answer in time: Redis is unreachable or recovering, or the lock's holder has gone silent and
 * has not expired yet. Nobody is known to be doing the work. It passes by itself, so the call may be tried again.
 */
public final class UnavailableException extends LatchkeyException {
    private static final long serialVersionUID = 1;

    /** Makes one with a message. */
    public UnavailableException(String message) {
        super(message);
    }

    /** Makes one with a message and a cause. */
    public UnavailableException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
