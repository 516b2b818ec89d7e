package io.latchkey.cli.admin;

import io.latchkey.Admin;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** The state of a namespace, with its servers' clocks. */
record Overview(String namespace, List<Admin.Partition> partitions) {
    boolean isRecovering() {
        return partitions.stream().anyMatch(Admin.Partition::recovering);
    }

    long millisSince(Instant then, Admin.Member member) {
        return partitions.stream()
                .filter(partition -> partition.index() == member.partition())
                .mapToLong(partition ->
                        Math.max(0, Duration.between(then, partition.time()).toMillis()))
                .findFirst()
                .orElse(0);
    }

    /** The lines, after a warning if they could mislead. */
    List<String> introduce(List<String> lines) {
        List<String> all = new ArrayList<>();
        if (partitions.isEmpty()) {
            all.add("Namespace '" + namespace + "' has never been used on this Redis.");
        }
        if (isRecovering()) {
            all.add("In recovery: nothing is granted, and holders that have not reported yet are missing.");
        }
        all.addAll(lines);
        return all;
    }
}
