package io.latchkey.spring;

import io.latchkey.LatchkeyBuilder;

/** A bean that sets what properties cannot. Customizers run in their {@code @Order}, after the properties are applied. */
@FunctionalInterface
public interface LatchkeyBuilderCustomizer {
    /** Changes the builder. It must not connect. */
    void customize(LatchkeyBuilder builder);
}
