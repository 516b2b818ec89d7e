package io.latchkey.migration;

/** What an old instance locks with. */
enum OldLibrary {
    SETNX("setnx"),
    ACQUIRED_AT("acquired-at"),
    EXPIRES_AT("expires-at"),
    REDISSON("redisson"),
    SPRING_POLLING("spring-integration"),
    SPRING_PUB_SUB("spring-integration");

    static final String REGISTRY = "shop";

    private final String format;

    OldLibrary(String format) {
        this.format = format;
    }

    /** Its threshold is one that no pause of a busy machine reaches. */
    LegacyBridge bridge() {
        LegacyBridge bridge = LegacyBridge.of(format).staleAfter(Recipe.LONG_LIFE);
        return isSpring() ? bridge.registryKey(REGISTRY) : bridge;
    }

    String keyOf(String name) {
        return isSpring() ? REGISTRY + ":" + name : name;
    }

    private boolean isSpring() {
        return this == SPRING_POLLING || this == SPRING_PUB_SUB;
    }
}
