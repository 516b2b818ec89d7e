package io.latchkey.testkit;

import java.util.List;

/**
 * Where a node runs, such as {@code new Host("10.9.0.2", List.of("ip", "netns", "exec", "east"))}.
 *
 * @param address the IPv4 address that the node binds and announces; this JVM must be able to reach it
 * @param commandPrefix put before the server's command; it must {@code exec} the server, so that signals reach it
 */
public record Host(String address, List<String> commandPrefix) {
    /** The default: 127.0.0.1, with no prefix. */
    public static final Host LOOPBACK = new Host("127.0.0.1", List.of());

    public Host {
        commandPrefix = List.copyOf(commandPrefix);
    }
}
