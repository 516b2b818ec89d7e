package io.latchkey.spring.internal.client;

import io.latchkey.Bridge;
import io.latchkey.migration.LegacyBridge;
import io.latchkey.spring.internal.Durations;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

/** Makes a bridge from its properties. Loaded only where latchkey-migration is present. */
final class LegacyBridges {
    static final String TYPE = "io.latchkey.migration.LegacyBridge";

    private LegacyBridges() {}

    static Bridge of(BridgeProperties properties) {
        String format = properties.format();
        if (format == null || format.isBlank()) {
            throw new IllegalArgumentException("latchkey.bridge.format is not set. Name the old lock's format, or set"
                    + " latchkey.bridge.enabled=false for no bridge");
        }
        LegacyBridge bridge = LegacyBridge.of(format);
        bridge = set(bridge, "keys", properties.keys(), LegacyBridge::keys);
        bridge = set(bridge, "key-serializer", properties.keySerializer(), LegacyBridge::keySerializer);
        bridge = set(bridge, "value-serializer", properties.valueSerializer(), LegacyBridge::valueSerializer);
        bridge = set(bridge, "registry-key", properties.registryKey(), LegacyBridge::registryKey);
        bridge = set(
                bridge,
                "stale-after",
                properties.staleAfter(),
                (before, text) -> before.staleAfter(Durations.parse("the value", text)));
        String[] prefixes = properties.only().stream()
                .filter(StringUtils::hasText)
                .map(prefix -> resolved("only", prefix))
                .toArray(String[]::new);
        return prefixes.length == 0 ? bridge : bridge.only(prefixes);
    }

    private static LegacyBridge set(
            LegacyBridge bridge,
            String property,
            @Nullable String value,
            BiFunction<LegacyBridge, String, LegacyBridge> setting) {
        if (value == null) {
            return bridge;
        }
        String text = resolved(property, value);
        try {
            return setting.apply(bridge, text);
        } catch (IllegalArgumentException e) {
            // Without the cause, since Boot reports the deepest message and that one does not name the property.
            throw new IllegalArgumentException("latchkey.bridge." + property + ": " + e.getMessage());
        }
    }

    // Boot leaves a placeholder that it cannot fill as it is, and a bridge to the wrong key excludes nobody.
    private static String resolved(String property, String value) {
        if (value.contains("${")) {
            throw new IllegalArgumentException("latchkey.bridge." + property + " is '" + value
                    + "', whose placeholder has no value. For the lock's name write {name}, without the $");
        }
        return value.strip();
    }
}
