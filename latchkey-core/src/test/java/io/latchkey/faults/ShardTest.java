package io.latchkey.faults;

import static io.latchkey.faults.Scenario.DEFAULT_LEASE;
import static io.latchkey.faults.Scenario.KEY;
import static io.latchkey.faults.Scenario.LOCK;
import static io.latchkey.faults.Scenario.NAMESPACE;
import static io.latchkey.faults.Scenario.PULSE;
import static io.latchkey.faults.Scenario.SHORT_LEASE;
import static io.latchkey.testkit.RedisTopology.cluster;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import io.latchkey.UnavailableException;
import io.latchkey.internal.redis.Namespace;
import io.latchkey.testkit.RedisNode;
import io.latchkey.testkit.SlotMigration;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;

@Execution(CONCURRENT)
class ShardTest {
    @Test
    void aSlotMigratesUnderLoad() {
        Scenario.run(cluster(), DEFAULT_LEASE, s -> {
            s.hold();
            for (int i = 0; i < 8; i++) {
                s.rival.keepTrying("load-" + i);
            }
            Duration stall = s.strike(() -> s.redis.migrateSlot(KEY));
            s.assertHolderKeptTheLock();
            assertThat(s.holder.recoveries()).isOne();
            assertThat(stall).isLessThan(Duration.ofSeconds(3));
        });
    }

    @Test
    void grantsWaitWhileTheKeyHasMovedButItsSlotHasNot() {
        Scenario.run(cluster(), SHORT_LEASE, s -> {
            s.hold();
            List<RedisNode> others = new ArrayList<>(s.redis.primaries());
            others.remove(s.primary());
            SlotMigration migration = s.redis.beginSlotMigration(KEY, others.get(0));
            s.awaitGrantsToAll(PULSE);
            migration.moveOneKey();
            assertThatThrownBy(() -> s.rival.client().lock("free").tryAcquire(Duration.ofSeconds(1)))
                    .isInstanceOf(UnavailableException.class);
            s.strikeWithNewcomerFirst(migration::finish);
        });
    }

    @Test
    void aStalledShardCostsOnlyItsOwnLocks() {
        Namespace layout = new Namespace(NAMESPACE, SHORT_LEASE, 3, false);
        Scenario.run(cluster(), SHORT_LEASE, builder -> builder.partitions(3), s -> {
            String doomed = IntStream.iterate(0, i -> i + 1)
                    .mapToObj(i -> "item-" + i)
                    .filter(name -> Stream.of(LOCK, PULSE)
                            .noneMatch(other -> layout.partitionOf(other) == layout.partitionOf(name)))
                    .findFirst()
                    .orElseThrow();
            RedisNode shard = s.redis.primary(layout.partitionKey(layout.partitionOf(doomed)));
            Hold onStalledShard = s.holder.acquire(doomed);
            s.rival.keepTrying(doomed);
            s.hold();

            Duration stall = s.strike(() -> {
                shard.freeze();
                s.await(onStalledShard::isKnownToBeOver);
            });
            s.assertHolderKeptTheLock();
            assertThat(stall).isLessThan(Duration.ofSeconds(3));
            shard.thaw();
            s.holder.acquire(doomed).release();
        });
    }
}
