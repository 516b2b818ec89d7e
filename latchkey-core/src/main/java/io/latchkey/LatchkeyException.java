package io.latchkey;

import org.jspecify.annotations.Nullable;

/**
 * The root of Latchkey's errors. Thrown as itself when somebody has to act (a wrong password, a denied command, settings
 * that disagree, a closed client), and when a wait is interrupted: then its cause is the {@link InterruptedException} and
 * the thread's interrupt flag is set.
 */
public class LatchkeyException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Makes one with a message. */
    public LatchkeyException(String message) {
        super(message);
    }

    /** Makes one with a message and a cause. */
    public LatchkeyException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
