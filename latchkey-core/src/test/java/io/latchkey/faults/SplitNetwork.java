package io.latchkey.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.latchkey.testkit.Host;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.junit.jupiter.api.Assumptions;

/** Two network namespaces on a bridge. Split, they drop each other's packets, while this JVM still reaches both. */
final class SplitNetwork implements AutoCloseable {
    private static final List<String> SIDES = List.of("a", "b");

    private final String name = "lk%08x".formatted(ThreadLocalRandom.current().nextInt());
    // 198.18.0.0/15 is set aside for testing networks.
    private final String subnet = "198.%d.%d."
            .formatted(
                    ThreadLocalRandom.current().nextInt(18, 20),
                    ThreadLocalRandom.current().nextInt(256));
    private final Deque<String> undo = new ArrayDeque<>();

    private SplitNetwork() {}

    /** Skips the test where namespaces cannot be made. */
    static SplitNetwork create() {
        SplitNetwork network = new SplitNetwork();
        try {
            network.make("netns add " + network.name + "a", "netns del " + network.name + "a");
        } catch (UncheckedIOException refused) {
            Assumptions.abort("Network namespaces need Linux, iproute2 and root: " + refused.getMessage());
        }
        try {
            network.connect();
            return network;
        } catch (RuntimeException e) {
            network.close();
            throw e;
        }
    }

    private void connect() {
        make("netns add " + name + "b", "netns del " + name + "b");
        make("link add name " + name + " type bridge", "link del dev " + name);
        // A bridge with no address of its own borrows a port's, which changes as ports are added.
        ip("link set dev " + name + " address 02:00:00:00:00:01 up");
        ip("address add " + subnet + "1/24 dev " + name);
        for (String side : SIDES) {
            String port = name + side;
            make("link add name " + port + " type veth peer name eth0 netns " + port, "link del dev " + port);
            ip("link set dev " + port + " master " + name + " up");
            ip("-n " + port + " address add " + host(side).address() + "/24 dev eth0");
            ip("-n " + port + " link set dev eth0 up");
            ip("-n " + port + " link set dev lo up");
        }
    }

    Host minority() {
        return host("a");
    }

    Host majority() {
        return host("b");
    }

    private Host host(String side) {
        return new Host(subnet + (2 + SIDES.indexOf(side)), List.of("ip", "netns", "exec", name + side));
    }

    void split() {
        isolate("on");
    }

    void mend() {
        isolate("off");
    }

    private void isolate(String state) {
        SIDES.forEach(side -> ip("link set dev " + name + side + " type bridge_slave isolated " + state));
    }

    private void make(String arguments, String undoArguments) {
        ip(arguments);
        undo.push(undoArguments);
    }

    private static void ip(String arguments) {
        try {
            Process process = new ProcessBuilder(("ip " + arguments).split(" ", -1))
                    .redirectErrorStream(true)
                    .start();
            String said = new String(process.getInputStream().readAllBytes(), UTF_8);
            if (process.onExit().join().exitValue() != 0) {
                throw new IOException("ip " + arguments + ": " + said.strip());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
    }

    @Override
    public void close() {
        undo.forEach(SplitNetwork::ip);
    }
}
