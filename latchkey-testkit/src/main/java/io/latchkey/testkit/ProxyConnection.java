package io.latchkey.testkit;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One client's connection through a {@link TcpProxy}. Safe for use by several threads. */
public final class ProxyConnection {
    private final TcpProxy proxy;
    private final Socket client;
    private final Socket server = new Socket();
    private final DelayLine requests;
    private final DelayLine replies;
    private final TrafficScanner scanner = new TrafficScanner();
    private final List<Thread> threads = new ArrayList<>();
    private volatile boolean subscriber;
    private volatile TcpProxy.@Nullable ReplyTrap trap;
    private boolean blackholed;
    private boolean droppingReplies;
    private boolean lostReplies;
    private boolean closed;

    ProxyConnection(TcpProxy proxy, Socket client) {
        this.proxy = proxy;
        this.client = client;
        requests = new DelayLine(proxy::delayNanos);
        replies = new DelayLine(proxy::delayNanos);
    }

    /** Whether the client has sent {@code SUBSCRIBE}, {@code PSUBSCRIBE} or {@code SSUBSCRIBE}. */
    public boolean isSubscriber() {
        return subscriber;
    }

    /** Goes silent in both directions: not even a close gets through. As with TCP, all arrives once restored. */
    public synchronized void blackhole() {
        blackholed = true;
    }

    /** Lets requests through, and loses all that the server sends. */
    public synchronized void dropReplies() {
        droppingReplies = true;
    }

    /**
     * Ends {@link #blackhole()} and {@link #dropReplies()}. A connection that has lost replies is cut, since its client
     * would take the next reply for an earlier one. A subscriber is not: it has just missed messages.
     */
    public synchronized void restore() {
        blackholed = false;
        droppingReplies = false;
        notifyAll();
        if (lostReplies && !subscriber) {
            cut();
        }
    }

    synchronized boolean hasLostReplies() {
        return lostReplies;
    }

    /** Closes both sides at once. What is on its way is lost. */
    public synchronized void cut() {
        if (closed) {
            return;
        }
        closed = true;
        proxy.forget(this);
        Blocking.run("cut a connection", () -> {
            client.close();
            server.close();
        });
        threads.forEach(Thread::interrupt);
        if (trap != null) {
            // Not on this thread, which holds the lock and has just been interrupted.
            trap.sprung().completeAsync(() -> null);
        }
    }

    void open(InetSocketAddress target) {
        spawn("requests", () -> {
            awaitPassage();
            client.setTcpNoDelay(true);
            server.setTcpNoDelay(true);
            server.connect(target);
            spawn("client", () -> requests.fillFrom(client));
            spawn("server", () -> replies.fillFrom(server));
            spawn("replies", this::forwardReplies);
            forwardRequests();
        });
    }

    private void forwardRequests() throws InterruptedException {
        try {
            for (byte[] chunk = next(requests); chunk.length > 0; chunk = next(requests)) {
                inspect(chunk);
                server.getOutputStream().write(chunk);
            }
            server.shutdownOutput();
        } catch (IOException serverIsGone) {
            // The client learns of it after the replies that are still on their way.
        }
    }

    private void forwardReplies() throws IOException, InterruptedException {
        for (byte[] chunk = next(replies); chunk.length > 0; chunk = next(replies)) {
            if (trap != null) {
                // This may answer an earlier request. The server runs all that it was sent before it sees the end.
                requests.end();
            } else if (!loseReply()) {
                client.getOutputStream().write(chunk);
            }
        }
        cut();
    }

    private void inspect(byte[] request) {
        scanner.advance(request);
        if (!subscriber && (scanner.justSaw("SUBSCRIBE\r\n") || scanner.justSaw("subscribe\r\n"))) {
            subscriber = true;
        }
        for (TcpProxy.ReplyTrap armed : proxy.traps()) {
            if (trap == null && scanner.justSaw(armed.text()) && proxy.traps().remove(armed)) {
                trap = armed;
            }
        }
    }

    private byte[] next(DelayLine line) throws InterruptedException {
        byte[] chunk = line.take();
        awaitPassage();
        return chunk;
    }

    private synchronized void awaitPassage() throws InterruptedException {
        while (blackholed) {
            wait();
        }
    }

    private synchronized boolean loseReply() {
        lostReplies |= droppingReplies;
        return droppingReplies;
    }

    private synchronized void spawn(String name, Blocking.Action work) {
        if (!closed) {
            threads.add(Blocking.inBackground("proxy-" + name, () -> {
                try {
                    work.run();
                } catch (IOException | InterruptedException e) {
                    cut();
                }
            }));
        }
    }
}
