package io.latchkey.field;

import static io.latchkey.support.Rig.AMPLE;
import static io.latchkey.support.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.latchkey.Lease;
import io.latchkey.contract.Stored;
import io.latchkey.support.Rig;
import io.latchkey.testkit.RedisExtension;
import io.latchkey.testkit.RedisNode;
import io.latchkey.testkit.RedisTopology;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Isolated;

/** What a client sends while nobody calls it. */
@Isolated("It times heartbeats")
class IdleTest {
    @RegisterExtension
    static final RedisExtension redis = RedisExtension.of(RedisTopology.standalone());

    @Test
    void oneBatchAHeartbeat() {
        try (Rig rig = Rig.on(redis.topology(), Duration.ofSeconds(4));
                Lease lease = rig.connect().lock("stock").acquire(AMPLE)) {
            Stored.awaitCalm(rig);
            Duration heartbeat = rig.lease().dividedBy(10);
            long start = System.nanoTime();
            long before = Stored.calls(rig.primary(), "evalsha");

            eventually().until(() -> Stored.calls(rig.primary(), "evalsha") >= before + 10);

            assertThat(Duration.ofNanos(System.nanoTime() - start))
                    .isBetween(heartbeat.multipliedBy(8), heartbeat.multipliedBy(15));
            assertThat(lease.isValid()).isTrue();
        }
    }

    @Test
    void theReapersPassAfterARecoveryDoesNotWaitForAHeartbeat() {
        List<String> names = IntStream.range(0, 1000).mapToObj(i -> "seat:" + i).toList();
        try (Rig rig = Rig.on(redis.topology(), Duration.ofHours(1));
                Lease all = rig.connect().multiLock(names).acquire(AMPLE)) {
            RedisNode server = rig.primary();

            server.restartFrom(server.saveSnapshot());
            String replid = server.info("master_replid");
            eventually().until(() -> ((String) server.call("HGET", rig.key(), "header")).contains(replid));

            Stored.awaitCalm(rig);
            assertThat(all.isValid()).isTrue();
        }
    }
}
