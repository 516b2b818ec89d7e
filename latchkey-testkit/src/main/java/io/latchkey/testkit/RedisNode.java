package io.latchkey.testkit;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One server process of a topology: a primary, a replica or a Sentinel. It keeps its address through restarts. */
public final class RedisNode {
    private static final Duration CALL_TIMEOUT = Duration.ofSeconds(10);
    private static final Duration PROBE_TIMEOUT = Duration.ofSeconds(1);
    private static final String RDB_FILE = "dump.rdb";

    private final RedisTopology topology;
    private final Settings settings;
    private final ServerProcess server;
    private final boolean sentinel;
    private @Nullable Lag lag;

    RedisNode(RedisTopology topology, Settings settings, Host host, boolean sentinel) {
        this.topology = topology;
        this.settings = settings;
        this.sentinel = sentinel;
        server = new ServerProcess(settings, host, sentinel);
    }

    /** The address that this node listens on. */
    public String host() {
        return server.address();
    }

    /** The port that this node listens on. */
    public int port() {
        return server.port();
    }

    /** The URI of this node alone, with the default user's password. */
    public String uri() {
        return uriAt(toString());
    }

    /** The id of the current process, or of the last one. */
    public long pid() {
        return server.subprocess().process().pid();
    }

    /** All that this node has logged, through every restart. */
    public String log() {
        return server.log();
    }

    /**
     * Runs a command on a connection of its own, as a user with every permission. Redirections are not followed.
     *
     * @return a {@code String}, a {@code Long}, a {@code List} of replies, or null
     * @throws TestkitException with the server's message on an error reply, or if there is no reply within 10 s
     */
    public @Nullable Object call(String... command) {
        return call(CALL_TIMEOUT, command);
    }

    /** The value of one field of {@code INFO}, such as {@code role} or {@code connected_clients}. */
    public String info(String field) {
        String value = parseInfo(call("INFO", "ALL")).get(field);
        if (value == null) {
            throw new TestkitException("INFO on " + this + " has no field " + field);
        }
        return value;
    }

    /** Whether the process exists, frozen or not. */
    public boolean isAlive() {
        return server.subprocess().process().isAlive();
    }

    /** Whether the process is stopped by {@link #freeze()}. */
    public boolean isFrozen() {
        return server.subprocess().isFrozen();
    }

    /** Sends SIGKILL and waits until the process is gone. Does nothing to a dead node. */
    public synchronized void kill() {
        server.subprocess().kill();
        endLag();
    }

    /** Sends SIGSTOP: connections stay open and new ones are accepted, but nothing is answered. */
    public void freeze() {
        server.subprocess().freeze();
    }

    /** Lets a frozen node go on. Does nothing to any other. */
    public void thaw() {
        server.subprocess().thaw();
    }

    /**
     * Kills the node if it is alive, starts it with no data, and waits until it answers. As with every restart, changes
     * made by {@code CONFIG SET} are lost, and a primary that has been replaced comes back as a replica. Sentinels and
     * Cluster nodes remember their peers.
     */
    public synchronized void restartEmpty() {
        kill();
        Reaper.delete(server.dataFolder());
        restart();
    }

    /** Saves the data to a new RDB file for {@link #restartFrom}. The file lasts until the topology is closed. */
    public synchronized Path saveSnapshot() {
        call("SAVE");
        return Blocking.get("keep a snapshot", () -> {
            Path snapshot = Files.createTempFile(server.dataFolder().getParent(), "snapshot-", ".rdb");
            return Files.move(server.dataFolder().resolve(RDB_FILE), snapshot, REPLACE_EXISTING);
        });
    }

    /** Like {@link #restartEmpty()}, but with the data of an RDB file: all later writes are lost. */
    public synchronized void restartFrom(Path snapshot) {
        byte[] data = Blocking.get("read the snapshot", () -> Files.readAllBytes(snapshot));
        kill();
        Reaper.delete(server.dataFolder());
        Blocking.run(
                "restore the snapshot",
                () -> Files.write(Files.createDirectory(server.dataFolder()).resolve(RDB_FILE), data));
        // A server with an AOF ignores its RDB file.
        launch("appendonly no");
        awaitReady();
        if (topology.isAppendOnly()) {
            call("CONFIG", "SET", "appendonly", "yes");
            Blocking.until(
                    this + " has rewritten its AOF",
                    () -> info("aof_rewrite_in_progress").equals("0")
                            && info("aof_rewrite_scheduled").equals("0"));
        }
    }

    /**
     * Like {@link #restartEmpty()}, but with the data of its append-only file.
     *
     * @throws IllegalStateException unless the topology was built with {@link TopologyBuilder#appendOnly()}
     */
    public synchronized void restartFromAof() {
        if (!topology.isAppendOnly()) {
            throw new IllegalStateException("This node has no AOF: build the topology with appendOnly()");
        }
        kill();
        restart();
    }

    /**
     * Makes this replica lag. It has every write made before this call and receives none made after it, so those are
     * lost when it is promoted, for which it stays eligible. Its primary still lists it as online, and {@code WAIT}
     * does not count it. The lag ends with {@link #catchUp()}, when either node dies, or on a failover.
     *
     * @throws IllegalStateException if this node is not a replica
     */
    public synchronized void lag() {
        if (lag == null || lag.hasEnded()) {
            RedisNode primary = topology.primaryOf(this);
            if (primary.equals(this)) {
                throw new IllegalStateException(this + " is a primary, and only a replica can lag");
            }
            lag = new Lag(this, primary, !topology.sentinels().isEmpty());
        }
    }

    /** Ends {@link #lag()}, and waits until this replica has every write made before this call. */
    public void catchUp() {
        endLag();
        Blocking.until(this + " has caught up", () -> Replication.isInSync(this, topology.primaryOf(this)));
    }

    /** Allows or forbids the automatic promotion of this replica, to choose which of several wins a failover. */
    public void promotable(boolean promotable) {
        call("CONFIG", "SET", "replica-priority", promotable ? "100" : "0");
        call("CONFIG", "SET", "cluster-replica-no-failover", promotable ? "no" : "yes");
    }

    /**
     * Makes the wall clock jump to the real time plus an offset, which may be negative. It lasts through restarts.
     *
     * @throws IllegalStateException unless the topology was built with {@link TopologyBuilder#adjustableClock()}
     */
    public synchronized void clockOffset(Duration offset) {
        if (!settings.adjustableClock()) {
            throw new IllegalStateException("This node has the real clock: build the topology with adjustableClock()");
        }
        FakeClock.set(server.file("clock"), offset);
    }

    /** The address, as {@code host:port}. */
    @Override
    public String toString() {
        return host() + ":" + port();
    }

    /** The 40 characters by which Sentinels and Cluster nodes know each other. */
    String id() {
        return Integer.toString(port()).repeat(8);
    }

    ServerProcess server() {
        return server;
    }

    String uriAt(String address) {
        return settings.scheme() + "://" + settings.defaultUserInfo() + address;
    }

    boolean isRunning() {
        return isAlive() && !isFrozen();
    }

    void launch(String... overrides) {
        // A Sentinel keeps its state in its configuration file, which is written only once.
        if (!sentinel) {
            List<String> lines = new ArrayList<>(settings.dataNodeLines(host()));
            lines.addAll(topology.roleLines(this));
            lines.addAll(settings.extraLines());
            lines.addAll(List.of(overrides));
            server.configure(lines);
        }
        server.launch();
    }

    void awaitReady() {
        Blocking.until(
                this + " answers",
                () -> !isAlive() || !"1".equals(probeInfo("persistence").get("loading")));
        if (!isAlive()) {
            throw new TestkitException(settings.binary() + " did not start on " + this + ":\n" + log());
        }
    }

    void restart() {
        launch();
        awaitReady();
    }

    synchronized void endLag() {
        if (lag != null) {
            lag.end();
            lag = null;
        }
    }

    /** A call that gives up soon, for polling a node that may be cut off. */
    @Nullable
    Object probe(String... command) {
        return call(PROBE_TIMEOUT, command);
    }

    Map<String, String> probeInfo(String section) {
        return parseInfo(probe("INFO", section));
    }

    RespConnection connect() throws IOException {
        return connect(CALL_TIMEOUT);
    }

    private @Nullable Object call(Duration timeout, String... command) {
        if (command.length == 0) {
            throw new IllegalArgumentException("The command is empty");
        }
        try (RespConnection connection = connect(timeout)) {
            return connection.call(command);
        } catch (IOException e) {
            throw new TestkitException("Could not run " + command[0] + " on " + this + ": " + e.getMessage(), e);
        }
    }

    private RespConnection connect(Duration timeout) throws IOException {
        RespConnection connection = new RespConnection(host(), port(), settings.certificate(), timeout);
        try {
            if (!sentinel) {
                connection.call("AUTH", Settings.ADMIN, Settings.ADMIN_PASSWORD);
            } else if (settings.sentinelPassword() != null) {
                connection.call("AUTH", settings.sentinelPassword());
            }
            return connection;
        } catch (IOException | TestkitException e) {
            connection.close();
            throw e;
        }
    }

    private static Map<String, String> parseInfo(@Nullable Object reply) {
        Map<String, String> fields = new HashMap<>();
        String.valueOf(reply)
                .lines()
                .map(line -> line.split(":", 2))
                .filter(pair -> pair.length == 2)
                .forEach(pair -> fields.put(pair[0], pair[1]));
        return fields;
    }
}
