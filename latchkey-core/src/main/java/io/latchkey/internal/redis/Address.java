package io.latchkey.internal.redis;

/** Where one server listens. */
public record Address(String host, int port) {
    @Override
    public String toString() {
        return host + ":" + port;
    }
}
