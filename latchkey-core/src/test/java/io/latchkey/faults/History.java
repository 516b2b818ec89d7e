package io.latchkey.faults;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Checks each grant against the one before it on the same name. It needs no clock: a lease never turns valid again, so
 * one that is valid now has been valid since it was recorded.
 */
final class History {
    static final String OVERLAP = "two valid leases";

    private record Grant(String owner, Hold hold) {}

    private final Map<String, Grant> latest = new HashMap<>();
    private final List<String> violations = new ArrayList<>();

    synchronized void granted(String name, String owner, Hold hold) {
        if (!hold.isValid()) {
            // It was lost before its owner could use it, so its place in the order is unknown.
            return;
        }
        Grant before = latest.put(name, new Grant(owner, hold));
        if (before == null) {
            return;
        }
        String event = "%s got '%s' with token %d after %s with %d: "
                .formatted(
                        owner, name, hold.token(), before.owner(), before.hold().token());
        if (before.hold().isValid()) {
            violations.add(event + OVERLAP);
        } else if (!before.hold().isKnownToBeOver()) {
            violations.add(event + "the first was not told");
        }
        if (hold.token() <= before.hold().token()) {
            violations.add(event + "the token did not rise");
        }
    }

    synchronized void failed(String owner, RuntimeException unexpected) {
        violations.add(owner + " got " + unexpected);
    }

    synchronized List<String> violations() {
        return List.copyOf(violations);
    }
}
