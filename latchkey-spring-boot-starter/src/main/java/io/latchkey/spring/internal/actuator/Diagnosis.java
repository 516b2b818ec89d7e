package io.latchkey.spring.internal.actuator;

import io.latchkey.Admin;
import io.latchkey.Latchkey;
import io.latchkey.LatchkeyException;
import java.util.List;
import java.util.Map;

/** Whether locks can be granted, in terms that both versions of Boot's health API take. */
record Diagnosis(String status, Map<String, Object> details) {

    static Diagnosis of(Latchkey latchkey) {
        try {
            List<Admin.Partition> partitions = latchkey.admin().partitions();
            long recovering =
                    partitions.stream().filter(Admin.Partition::recovering).count();
            int clients =
                    partitions.stream().mapToInt(Admin.Partition::members).max().orElse(0);
            // With no partitions, Redis has lost them and a recovery is about to start.
            boolean grants = !partitions.isEmpty() && recovering == 0;
            return new Diagnosis(
                    grants ? "UP" : "OUT_OF_SERVICE",
                    Map.of("partitions", partitions.size(), "recovering", recovering, "clients", clients));
        } catch (LatchkeyException e) {
            return new Diagnosis("DOWN", Map.of("error", String.valueOf(e.getMessage())));
        }
    }
}
