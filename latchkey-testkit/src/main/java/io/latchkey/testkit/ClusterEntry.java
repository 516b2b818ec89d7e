package io.latchkey.testkit;

import java.util.List;

/** One line of {@code CLUSTER NODES}. */
record ClusterEntry(String id, String flags, String primaryId, long epoch, boolean connected, List<String> slotRanges) {

    static ClusterEntry parse(String line) {
        List<String> words = List.of(line.split(" "));
        // Slots in migration are listed in brackets, besides the ranges.
        List<String> ranges =
                words.stream().skip(8).filter(word -> !word.startsWith("[")).toList();
        boolean connected = words.get(7).equals("connected");
        return new ClusterEntry(
                words.get(0), words.get(2), words.get(3), Long.parseLong(words.get(6)), connected, ranges);
    }

    boolean isPrimary() {
        return flags.contains("master");
    }

    boolean isUp() {
        return connected && !flags.replace("nofailover", "").contains("fail");
    }

    boolean owns(int slot) {
        return slotRanges.stream()
                .map(range -> range.split("-"))
                .anyMatch(ends -> Integer.parseInt(ends[0]) <= slot && slot <= Integer.parseInt(ends[ends.length - 1]));
    }
}
