package io.latchkey.testkit;

import org.jspecify.annotations.Nullable;

/** A server or process did not start, did not answer, answered with an error, or did not reach a state in time. */
public final class TestkitException extends RuntimeException {
    private static final long serialVersionUID = 1;

    TestkitException(String message) {
        super(message);
    }

    TestkitException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
