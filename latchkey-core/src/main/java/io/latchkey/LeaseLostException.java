package io.latchkey;

import org.jspecify.annotations.Nullable;

/**
 * The lease ended before its holder closed it, so work done under it may have overlapped with another holder's.
 */
public final class LeaseLostException extends LatchkeyException {
    private static final long serialVersionUID = 1;

    /** Makes one with a message. */
    public LeaseLostException(String message) {
        super(message);
    }

    /** Makes one with a message and a cause. */
    public LeaseLostException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
