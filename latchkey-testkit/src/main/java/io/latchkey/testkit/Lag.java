package io.latchkey.testkit;

import java.io.IOException;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Keeps a replica behind its primary.
 *
 * <p>Freezing it would leave the writes in its socket buffer, and Sentinel and Cluster undo a detour through a proxy.
 * So the replica is disconnected and given a user that cannot log in, while a stand-in takes its place at the primary,
 * swallowing the stream and acknowledging the same offset for ever.
 */
final class Lag {
    private static final long ACKNOWLEDGE_MILLIS = 200;

    private final RedisNode replica;
    private final RedisNode primary;
    private final RespConnection standIn;
    private final CountDownLatch ending = new CountDownLatch(1);
    private final Thread keeper;

    Lag(RedisNode replica, RedisNode primary, boolean underSentinel) {
        this.replica = replica;
        this.primary = primary;
        Blocking.until(replica + " is in sync", () -> Replication.isInSync(replica, primary));
        long offset = Replication.offset(replica.probeInfo("replication"));
        standIn = Blocking.get("take the place of " + replica, this::attachStandIn);
        Blocking.run("disconnect " + replica, () -> disconnect(underSentinel));
        Blocking.inBackground("lag-stream", this::swallowStream);
        keeper = Blocking.inBackground("lag", () -> keepUp(offset));
    }

    boolean hasEnded() {
        return ending.getCount() == 0;
    }

    void end() {
        ending.countDown();
        Blocking.run("end the lag of " + replica, keeper::join);
    }

    private RespConnection attachStandIn() throws IOException {
        Map<String, String> info = primary.probeInfo("replication");
        RespConnection connection = primary.connect();
        connection.call("REPLCONF", "listening-port", Integer.toString(replica.port()), "ip-address", replica.host());
        connection.send("PSYNC", info.getOrDefault("master_replid", "?"), Long.toString(Replication.offset(info) + 1));
        connection.read();
        return connection;
    }

    private void disconnect(boolean underSentinel) throws IOException {
        try (RespConnection connection = replica.connect()) {
            connection.call("CONFIG", "SET", "masteruser", "lagging");
            if (underSentinel) {
                // Sentinel passes over a replica whose link has been down for long. A new link has no down time.
                connection.call("MULTI");
                connection.call("REPLICAOF", "NO", "ONE");
                connection.call("REPLICAOF", primary.host(), Integer.toString(primary.port()));
                connection.call("EXEC");
            } else {
                connection.call("CLIENT", "KILL", "TYPE", "master");
            }
        }
    }

    private void swallowStream() {
        try {
            standIn.discardInput();
        } catch (IOException closed) {
            // Either the primary is gone or the lag was ended.
        } finally {
            ending.countDown();
        }
    }

    private void keepUp(long offset) {
        try (standIn) {
            do {
                standIn.send("REPLCONF", "ACK", Long.toString(offset));
            } while (!ending.await(ACKNOWLEDGE_MILLIS, TimeUnit.MILLISECONDS) && !hasFailedOver());
        } catch (IOException | InterruptedException primaryIsGone) {
            // The lag ends with the link.
        } finally {
            ending.countDown();
            allowLogin();
        }
    }

    private boolean hasFailedOver() {
        try {
            return replica.isRunning() && !Replication.follows(replica, primary);
        } catch (TestkitException unreachable) {
            return false;
        }
    }

    private void allowLogin() {
        Blocking.until(
                replica + " may replicate again",
                () -> !replica.isAlive() || "OK".equals(replica.probe("CONFIG", "SET", "masteruser", Settings.ADMIN)));
    }
}
