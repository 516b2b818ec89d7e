package io.latchkey.cli.run;

import io.latchkey.LatchkeyBuilder;
import io.latchkey.cli.common.Exit;
import io.latchkey.cli.common.Failure;
import io.latchkey.migration.LegacyBridge;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that have a lock also take the key of an older library. */
final class BridgeOptions {
    private static final Duration ACQUIRED_AT_THRESHOLD = Duration.ofSeconds(1);

    @Option(
            names = "--bridge",
            paramLabel = "FORMAT",
            description =
                    "Also take an old lock's key: setnx, acquired-at, expires-at, redisson or spring-integration.")
    private @Nullable String format;

    @Option(
            names = "--bridge-keys",
            paramLabel = "PATTERN",
            description = "The old key, as in lock:{name}. Default: the lock's name.")
    private @Nullable String keys;

    @Option(
            names = "--bridge-stale-after",
            paramLabel = "DURATION",
            description = "How long the old key lasts without a refresh. For acquired-at, the old code's threshold."
                    + " Default: 1s for that, otherwise the lease.")
    private @Nullable Duration staleAfter;

    @Option(
            names = "--bridge-key-serializer",
            paramLabel = "NAME",
            description = "The old RedisTemplate's: string (the default), json or jdk.")
    private @Nullable String keySerializer;

    @Option(
            names = "--bridge-value-serializer",
            paramLabel = "NAME",
            description = "The same, or json-long or jdk-long if the old code stores a Long.")
    private @Nullable String valueSerializer;

    @Option(
            names = "--bridge-registry-key",
            paramLabel = "KEY",
            description = "The old RedisLockRegistry's key, which spring-integration needs.")
    private @Nullable String registryKey;

    boolean isOn() {
        return format != null;
    }

    LatchkeyBuilder applyTo(LatchkeyBuilder builder) {
        if (format == null) {
            if (Stream.of(keys, staleAfter, keySerializer, valueSerializer, registryKey)
                    .anyMatch(Objects::nonNull)) {
                throw new Failure(Exit.USAGE, "The --bridge-... options need --bridge FORMAT");
            }
            return builder;
        }
        if (registryKey == null && isFormat("spring[-_]integration")) {
            throw new Failure(Exit.USAGE, "--bridge spring-integration needs --bridge-registry-key");
        }
        LegacyBridge bridge = LegacyBridge.of(format);
        bridge = keys == null ? bridge : bridge.keys(keys);
        bridge = staleAfter == null ? bridge : bridge.staleAfter(staleAfter);
        bridge = keySerializer == null ? bridge : bridge.keySerializer(keySerializer);
        bridge = valueSerializer == null ? bridge : bridge.valueSerializer(valueSerializer);
        return builder.bridge(registryKey == null ? bridge : bridge.registryKey(registryKey));
    }

    /** For how long after a lease has run out nobody else gets the lock, be they new or old. */
    Duration noticeOfLoss(Duration lease) {
        Duration keyLife =
                Objects.requireNonNullElse(staleAfter, isFormat("acquired[-_]at") ? ACQUIRED_AT_THRESHOLD : lease);
        return Collections.min(List.of(lease.dividedBy(10), keyLife.dividedBy(5)));
    }

    private boolean isFormat(String pattern) {
        return format != null && format.strip().matches("(?i)" + pattern);
    }
}
