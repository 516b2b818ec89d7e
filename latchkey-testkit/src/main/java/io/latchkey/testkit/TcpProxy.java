package io.latchkey.testkit;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * A network between clients and one server, on a free loopback port, that a test can slow down and break. Faults take
 * effect at once, and apply to later connections too. Those that look at the traffic do not work through TLS. Safe for
 * use by several threads.
 */
public final class TcpProxy implements AutoCloseable {
    private static final int BACKLOG = 512;

    private final ServerSocket listener;
    private final UnaryOperator<String> addressToUri;
    private final Queue<ProxyConnection> connections = new ConcurrentLinkedQueue<>();
    private final Queue<ReplyTrap> traps = new ConcurrentLinkedQueue<>();
    private volatile InetSocketAddress target;
    private volatile long delayNanos;
    private boolean blackholed;
    private boolean droppingReplies;

    record ReplyTrap(String text, CompletableFuture<Void> sprung) {}

    private TcpProxy(String host, int port, UnaryOperator<String> addressToUri) {
        this.addressToUri = addressToUri;
        target = new InetSocketAddress(host, port);
        listener = Blocking.get("open a proxy", () -> new ServerSocket(0, BACKLOG, InetAddress.getByName(host())));
    }

    /** Starts a proxy to a node. */
    public static TcpProxy to(RedisNode node) {
        return new TcpProxy(node.host(), node.port(), node::uriAt).start();
    }

    /** Starts a proxy to any TCP server. */
    public static TcpProxy to(String host, int port) {
        return new TcpProxy(host, port, address -> "redis://" + address).start();
    }

    /** The address that clients connect to. */
    public String host() {
        return Host.LOOPBACK.address();
    }

    /** The port that clients connect to. */
    public int port() {
        return listener.getLocalPort();
    }

    /** The node's URI, with this proxy's address in place of the node's. */
    public String uri() {
        return addressToUri.apply(host() + ":" + port());
    }

    /** Sends new connections to another node, as when a DNS name moves. Open ones stay until {@link #cutAll()}. */
    public void pointTo(RedisNode node) {
        target = new InetSocketAddress(node.host(), node.port());
    }

    /** Delays each byte by this much in each direction, without limiting throughput. */
    public void delay(Duration eachWay) {
        if (eachWay.isNegative()) {
            throw new IllegalArgumentException("The delay is negative: " + eachWay);
        }
        delayNanos = eachWay.toNanos();
    }

    /** Goes silent, as {@link ProxyConnection#blackhole()} does. New connections are accepted, and silent too. */
    public synchronized void blackhole() {
        blackholed = true;
        connections.forEach(ProxyConnection::blackhole);
    }

    /** Lets requests through and loses every reply, as {@link ProxyConnection#dropReplies()} does. */
    public synchronized void dropReplies() {
        droppingReplies = true;
        connections.forEach(ProxyConnection::dropReplies);
    }

    /** Ends {@link #blackhole()} and {@link #dropReplies()} everywhere. The delay stays. */
    public synchronized void restore() {
        blackholed = false;
        droppingReplies = false;
        connections.forEach(ProxyConnection::restore);
    }

    /**
     * Lets the next request that contains some text reach the server, loses its reply, and cuts that connection. Case
     * matters. Does not block.
     *
     * @return completes once the connection is cut; cancelling it before the request comes disarms the fault
     */
    public CompletableFuture<Void> dropReplyTo(String text) {
        ReplyTrap trap = new ReplyTrap(TrafficScanner.asLatin1(text), new CompletableFuture<>());
        traps.add(trap);
        trap.sprung().whenComplete((cut, cancelled) -> traps.remove(trap));
        return trap.sprung();
    }

    /** The open connections, oldest first. */
    public List<ProxyConnection> connections() {
        return List.copyOf(connections);
    }

    /** Cuts the chosen connections, such as {@code ProxyConnection::isSubscriber}, and returns how many there were. */
    public int cut(Predicate<ProxyConnection> which) {
        List<ProxyConnection> chosen = connections.stream().filter(which).toList();
        chosen.forEach(ProxyConnection::cut);
        return chosen.size();
    }

    /** Cuts every open connection. Clients may connect again. */
    public void cutAll() {
        connections().forEach(ProxyConnection::cut);
    }

    /** Cuts every connection and refuses new ones. */
    @Override
    public synchronized void close() {
        Blocking.run("close a proxy", listener::close);
        cutAll();
    }

    long delayNanos() {
        return delayNanos;
    }

    Queue<ReplyTrap> traps() {
        return traps;
    }

    void forget(ProxyConnection connection) {
        connections.remove(connection);
    }

    private TcpProxy start() {
        Blocking.inBackground("proxy-" + port(), () -> {
            try {
                while (true) {
                    admit(listener.accept());
                }
            } catch (IOException closed) {
                close();
            }
        });
        return this;
    }

    private synchronized void admit(Socket client) throws IOException {
        if (listener.isClosed()) {
            client.close();
            return;
        }
        ProxyConnection connection = new ProxyConnection(this, client);
        if (blackholed) {
            connection.blackhole();
        }
        if (droppingReplies) {
            connection.dropReplies();
        }
        connections.add(connection);
        connection.open(target);
    }
}
