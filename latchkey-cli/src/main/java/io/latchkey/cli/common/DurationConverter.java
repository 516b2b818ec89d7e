package io.latchkey.cli.common;

import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads {@code 500ms}, {@code 30s}, {@code 1m30s}, {@code 2h} and ISO 8601, in any letter case. */
public final class DurationConverter implements ITypeConverter<Duration> {
    private static final Duration LONGEST = Duration.ofDays(3650);

    @Override
    public Duration convert(String typed) {
        String text = typed.strip().replaceAll("(?<=\\d) +(?=\\p{Alpha})", "").toUpperCase(Locale.ROOT);
        if (text.matches("[\\d.]+")) {
            throw new TypeConversionException("'%s' needs a unit, as in %ss or %sms".formatted(text, text, text));
        }
        try {
            Duration duration = parse(text);
            if (duration.isNegative() || duration.compareTo(LONGEST) > 0) {
                throw new TypeConversionException("'" + typed + "' is not between 0s and ten years");
            }
            return duration;
        } catch (DateTimeParseException e) {
            throw new TypeConversionException("'" + typed + "' is not a duration such as 500ms, 30s, 5m, 2h or PT30S");
        }
    }

    private static Duration parse(String text) {
        if (text.matches("-?[\\d.]+MS")) {
            return Duration.parse("PT" + text.replace("MS", "S")).dividedBy(1000);
        }
        return Duration.parse(text.startsWith("P") ? text : (text.contains("D") ? "P" : "PT") + text);
    }
}
