package io.latchkey.testkit;

import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A TCP port that stays reserved while its server is down. The reservation is the UDP port of the same number, which
 * every JVM using this kit respects and the system frees when the JVM ends.
 */
final class Port implements AutoCloseable {
    static final int CLUSTER_BUS_OFFSET = 10_000;

    // With their bus ports, these lie below the ports that Linux and macOS give to outgoing connections.
    private static final int FIRST = 12_000;
    private static final int END = FIRST + CLUSTER_BUS_OFFSET;
    private static final int ATTEMPTS = 1_000;

    private final DatagramSocket reservation;
    private final int number;

    private Port(int number) throws IOException {
        InetAddress loopback = InetAddress.getByName(Host.LOOPBACK.address());
        this.number = number;
        reservation = new DatagramSocket(number, loopback);
        try {
            new ServerSocket(number, 1, loopback).close();
            new ServerSocket(number + CLUSTER_BUS_OFFSET, 1, loopback).close();
        } catch (IOException taken) {
            reservation.close();
            throw taken;
        }
    }

    static Port reserve() {
        IOException lastFailure = null;
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            try {
                return new Port(ThreadLocalRandom.current().nextInt(FIRST, END));
            } catch (IOException taken) {
                lastFailure = taken;
            }
        }
        throw new TestkitException("Found no free loopback port from " + FIRST + " to " + END, lastFailure);
    }

    int number() {
        return number;
    }

    @Override
    public void close() {
        reservation.close();
    }
}
