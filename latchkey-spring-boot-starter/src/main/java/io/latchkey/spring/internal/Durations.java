package io.latchkey.spring.internal;

import java.time.Duration;
import org.springframework.boot.convert.DurationStyle;

/** Reads durations as Boot does, except that a bare number is not taken for milliseconds. */
public final class Durations {
    private Durations() {}

    /** Parses a duration that is not negative. An error starts with the setting's name. */
    public static Duration parse(String setting, String text) {
        String stripped = text.strip();
        if (stripped.matches("[+-]?\\d+")) {
            throw new IllegalArgumentException(
                    "%s is '%2$s', which has no unit. Write %2$ss or %2$sms".formatted(setting, stripped));
        }
        Duration duration;
        try {
            duration = DurationStyle.detectAndParse(stripped);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    setting + " is '" + stripped + "', which is not a duration such as 500ms, 3s or PT3S", e);
        }
        if (duration.isNegative()) {
            throw new IllegalArgumentException(setting + " is '" + stripped + "', which is negative");
        }
        return duration;
    }

    public static Duration parsePositive(String setting, String text) {
        Duration duration = parse(setting, text);
        if (duration.isZero()) {
            throw new IllegalArgumentException(setting + " must be longer than zero");
        }
        return duration;
    }
}
