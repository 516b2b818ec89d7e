package io.latchkey.cli.common;

import io.latchkey.Admin;
import io.latchkey.LatchkeyBuilder;
import java.time.Duration;
import java.util.List;

/** What all clients of a namespace must agree on. */
public record Settings(Duration lease, int partitions) {
    private static final Settings DEFAULT = new Settings(Duration.ofSeconds(10), 1);

    /** Those in Redis, or the library's defaults for a namespace that was never used. */
    public static Settings storedFor(LatchkeyBuilder builder) {
        try (Admin admin = builder.connectAdmin()) {
            return of(admin.partitions());
        }
    }

    public static Settings of(List<Admin.Partition> stored) {
        return stored.isEmpty() ? DEFAULT : new Settings(stored.get(0).lease(), stored.size());
    }

    public LatchkeyBuilder applyTo(LatchkeyBuilder builder) {
        return builder.lease(lease).partitions(partitions);
    }

    public String describe() {
        return "a lease of " + Text.of(lease) + " and " + Text.count(partitions, "partition");
    }
}
