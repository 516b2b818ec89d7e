package io.latchkey.contract;

import static io.latchkey.support.Rig.AMPLE;
import static io.latchkey.support.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.latchkey.Latchkey;
import io.latchkey.support.Rig;
import io.latchkey.support.SharedRedis;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PartitionedMultiLockTest {
    private static final int PARTITIONS = 6;

    @Test
    void aMultiLockSpansTheShardsOfACluster() {
        try (Rig rig = Rig.on(SharedRedis.CLUSTER.get())) {
            Latchkey here = rig.connect(builder -> builder.partitions(PARTITIONS));
            Latchkey there = rig.connect(builder -> builder.partitions(PARTITIONS));
            List<String> names =
                    IntStream.range(0, 100).mapToObj(i -> "seat:" + i).toList();

            here.multiLock(names).run(AMPLE, () -> {
                assertThat(busyNamesByShard(rig)).hasSize(3).doesNotContain(0L);
                assertThat(busyNamesByShard(rig).stream()
                                .mapToLong(Long::longValue)
                                .sum())
                        .isEqualTo(names.size());
                assertThat(names)
                        .allSatisfy(name ->
                                assertThat(there.lock(name).tryAcquire()).isEmpty());
            });
            there.lock("seat:50")
                    .run(
                            AMPLE,
                            () -> assertThat(here.multiLock(names).tryAcquire()).isEmpty());
            MultiLockTest.takeOverlappingSets(here, there);

            eventually().untilAsserted(() -> assertThat(busyNamesByShard(rig)).containsOnly(0L));
        }
    }

    private static List<Long> busyNamesByShard(Rig rig) {
        return rig.redis().primaries().stream()
                .map(shard -> ((List<?>) shard.call("KEYS", rig.key() + "*"))
                        .stream()
                                .flatMap(key -> ((List<?>) shard.call("HKEYS", (String) key)).stream())
                                .filter(field -> field.toString().startsWith("l:"))
                                .count())
                .toList();
    }
}
