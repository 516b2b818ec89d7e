package io.latchkey.spring.internal.client;

import io.latchkey.Latchkey;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;

/** Refuses a bridge that would be ignored, because old and new instances would then not exclude each other. */
@ConditionalOnBean(Latchkey.class)
final class OwnClientCheck implements SmartInitializingSingleton {
    private final LatchkeyProperties properties;

    OwnClientCheck(LatchkeyProperties properties) {
        this.properties = properties;
    }

    @Override
    public void afterSingletonsInstantiated() {
        if (properties.enabledBridge().isPresent()) {
            throw new IllegalStateException(
                    "latchkey.bridge does not apply to the application's own Latchkey bean. Call"
                            + " bridge(...) on its builder and remove the properties, or set latchkey.bridge.enabled=false");
        }
    }
}
