package io.latchkey.field;

import static io.latchkey.support.Rig.AMPLE;
import static io.latchkey.support.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.latchkey.Latchkey;
import io.latchkey.Lease;
import io.latchkey.contract.Stored;
import io.latchkey.support.Rig;
import io.latchkey.testkit.RedisExtension;
import io.latchkey.testkit.RedisTopology;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What a client sends while nobody calls it. */
class IdleTest {
    @RegisterExtension
    static final RedisExtension redis = RedisExtension.of(RedisTopology.standalone());

    @Test
    void oneBatchAHeartbeatAndNoMore() {
        try (Rig rig = Rig.on(redis.topology(), Duration.ofSeconds(4));
                Lease lease = rig.connect().lock("stock").acquire(AMPLE)) {
            Stored.awaitCalm(rig);
            long start = System.nanoTime();
            long before = Stored.calls(rig.primary(), "evalsha");

            eventually().until(() -> Stored.calls(rig.primary(), "evalsha") >= before + 10);

            assertThat(Duration.ofNanos(System.nanoTime() - start))
                    .isGreaterThan(rig.lease().dividedBy(10).multipliedBy(8));
            assertThat(lease.isValid()).isTrue();
        }
    }

    @Test
    void theReapersPassAfterARecoveryDoesNotWaitForAHeartbeat() {
        try (Rig rig = Rig.on(redis.topology(), Duration.ofHours(1))) {
            Latchkey client = rig.connect();
            Lease many = client.multiLock(
                            IntStream.range(0, 1000).mapToObj(i -> "seat:" + i).toList())
                    .acquire(AMPLE);

            rig.primary().restartFrom(rig.primary().saveSnapshot());
            client.lock("after the recovery").acquire(AMPLE).close();

            Stored.awaitCalm(rig);
            assertThat(many.isValid()).isTrue();
            many.close();
        }
    }
}
