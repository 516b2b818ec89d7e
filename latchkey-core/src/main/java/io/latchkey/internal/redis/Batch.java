package io.latchkey.internal.redis;

import java.util.List;
import java.util.Map;

/** One message from a member to its partition; {@code batch.lua} describes the parts. */
public record Batch(
        String member,
        long number,
        Phase phase,
        String epoch,
        long version,
        long token,
        Map<String, Object> intro,
        List<List<Object>> operations) {

    /** What the member is doing, besides its operations. */
    public enum Phase {
        JOIN("join"),
        BEAT("beat"),
        REPORT("report"),
        REPORTED("reported"),
        LEAVE("leave");

        private final String word;

        Phase(String word) {
            this.word = word;
        }
    }

    byte[] pack(Namespace namespace) {
        return MessagePack.of(
                member,
                number,
                phase.word,
                epoch,
                version,
                token,
                namespace.lease().toMillis() * 1000,
                namespace.partitions(),
                namespace.blindToFailover(),
                intro,
                operations);
    }
}
