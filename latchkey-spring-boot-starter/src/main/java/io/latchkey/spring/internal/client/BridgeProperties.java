package io.latchkey.spring.internal.client;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The {@code latchkey.bridge.*} properties. Setting any of them turns the bridge on.
 *
 * @param enabled Whether the other latchkey.bridge properties apply.
 * @param format The old lock's format. Each lock then also takes the old key. It needs io.latchkey:latchkey-migration.
 * @param keys Pattern of the old key, such as lock:{name}, in which {name} is the lock's whole name. Defaults to the name.
 * @param only Prefixes of the names to bridge. Defaults to all names.
 * @param staleAfter How long an old key lasts without a refresh. It needs a unit. For acquired-at it must be the old code's
 *     threshold, and defaults to 1s; for the other formats it defaults to the lease.
 * @param keySerializer Key serializer of the old code's RedisTemplate. Defaults to string.
 * @param valueSerializer Value serializer of the old code's RedisTemplate. Defaults to string.
 * @param registryKey The key that the old code gave its RedisLockRegistry. Only for spring-integration, which needs it.
 */
public record BridgeProperties(
        @DefaultValue("true") boolean enabled,
        @Nullable String format,
        @Nullable String keys,
        @DefaultValue List<String> only,
        @Nullable String staleAfter,
        @Nullable String keySerializer,
        @Nullable String valueSerializer,
        @Nullable String registryKey) {

    /** Boot calls this for {@code latchkey.bridge=setnx}, and would otherwise only say that it has no converter. */
    @SuppressWarnings("DoNotCallSuggester")
    public static BridgeProperties valueOf(String text) {
        throw new IllegalArgumentException("latchkey.bridge is a group of properties. Write latchkey.bridge.format="
                + text.strip() + " to name a format, or latchkey.bridge.enabled=false for no bridge");
    }
}
