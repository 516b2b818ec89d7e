package io.latchkey.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.List;

/** A Cluster slot on its way to another primary. Until {@link #finish()}, clients meet ASK and TRYAGAIN. */
public final class SlotMigration {
    private final ClusterTopology cluster;
    private final int slot;
    private final RedisNode source;
    private final RedisNode target;

    SlotMigration(ClusterTopology cluster, int slot, RedisNode source, RedisNode target) {
        this.cluster = cluster;
        this.slot = slot;
        this.source = source;
        this.target = target;
        setSlot(target, "IMPORTING", source);
        setSlot(source, "MIGRATING", target);
    }

    /** Moves one key, if there is one, and tells whether any are left. */
    public boolean moveOneKey() {
        Blocking.run("migrate a key", () -> {
            // Latin-1 carries any bytes, so a name that is not UTF-8 survives the round trip.
            try (RespConnection connection = source.connect().withCharset(ISO_8859_1)) {
                if (connection.call("CLUSTER", "GETKEYSINSLOT", Integer.toString(slot), "1") instanceof List<?> keys
                        && !keys.isEmpty()) {
                    connection.call(migrateCommand(String.valueOf(keys.get(0))));
                }
            }
        });
        return !Long.valueOf(0).equals(source.call("CLUSTER", "COUNTKEYSINSLOT", Integer.toString(slot)));
    }

    /** Moves the remaining keys, hands the slot over, and waits until every node that answers knows. */
    public void finish() {
        boolean keysLeft = true;
        while (keysLeft) {
            keysLeft = moveOneKey();
        }
        setSlot(target, "NODE", target);
        setSlot(source, "NODE", target);
        Blocking.until(
                "every node knows that " + target + " has slot " + slot,
                () -> cluster.views().stream()
                        .allMatch(view ->
                                view.stream().anyMatch(entry -> entry.id().equals(target.id()) && entry.owns(slot))));
    }

    private String[] migrateCommand(String key) {
        String port = Integer.toString(target.port());
        return new String[] {
            "MIGRATE",
            target.host(),
            port,
            "",
            "0",
            "5000",
            "AUTH2",
            Settings.ADMIN,
            Settings.ADMIN_PASSWORD,
            "KEYS",
            key
        };
    }

    private void setSlot(RedisNode node, String state, RedisNode peer) {
        node.call("CLUSTER", "SETSLOT", Integer.toString(slot), state, peer.id());
    }
}
