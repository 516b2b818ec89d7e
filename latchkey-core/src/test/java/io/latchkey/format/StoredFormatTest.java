package io.latchkey.format;

import static io.latchkey.support.Rig.AMPLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.latchkey.Admin;
import io.latchkey.Kind;
import io.latchkey.Latchkey;
import io.latchkey.LatchkeyBuilder;
import io.latchkey.Lease;
import io.latchkey.testkit.RedisExtension;
import io.latchkey.testkit.RedisTopology;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Every release must open {@code format-1.txt}, which is never edited. A line is a key, a field and its value in hex. It
 * was taken under two live clients, with the server's clock in 2085 so that its notes have not expired.
 */
class StoredFormatTest {
    private static final long HIGHEST_TOKEN = 3642235201292840L;
    private static final long HIGHEST_TIME_ID = 7864360270729830400L;
    private static final String SET_FROM_HEX = """
            local value = ARGV[2]:gsub('..', function(pair) return string.char(tonumber(pair, 16)) end)
            return redis.call('HSET', KEYS[1], ARGV[1], value)
            """;

    @RegisterExtension
    final RedisExtension redis = RedisExtension.of(RedisTopology.standalone());

    @BeforeEach
    void load() throws Exception {
        for (String line : Files.readAllLines(
                Path.of(getClass().getResource("format-1.txt").toURI()))) {
            String[] parts = line.split(" ", 3);
            redis.topology().primary().call("EVAL", SET_FROM_HEX, "1", parts[0], parts[1], parts[2]);
        }
    }

    private LatchkeyBuilder builder() {
        return Latchkey.builder()
                .uri(redis.topology().uri())
                .namespace("fixture")
                .lease(Duration.ofSeconds(2));
    }

    @Test
    void anOperatorSeesItsMembersHoldersAndQueues() {
        try (Admin admin = builder().connectAdmin()) {
            assertThat(admin.members()).map(Admin.Member::label).containsExactly("orders", "billing");
            assertThat(admin.list("", null).names())
                    .map(
                            Admin.Status::kind,
                            Admin.Status::size,
                            name -> name.holders().get(0).count())
                    .containsExactlyInAnyOrder(
                            tuple(Kind.LOCK, 1, 1),
                            tuple(Kind.LOCK, 1, 2),
                            tuple(Kind.SEMAPHORE, 4, 3),
                            tuple(Kind.ELECTION, 1, 1),
                            tuple(Kind.JOB, 1, 1),
                            tuple(Kind.MACHINE, 1, 1));
            Admin.Status stock = admin.show(Kind.LOCK, "库存:42");
            assertThat(stock.holders())
                    .map(holder -> holder.member().label(), Admin.Holder::thread, Admin.Holder::token)
                    .containsExactly(tuple("orders", "main", HIGHEST_TOKEN));
            assertThat(stock.queue()).map(waiting -> waiting.member().label()).containsExactly("billing");
        }
    }

    @Test
    void aClientSitsOutItsHoldersAndGoesOnFromItsState() {
        long start = System.nanoTime();
        try (Latchkey client = builder().connect()) {
            long token = client.lock("库存:42").call(AMPLE, Lease::token);

            assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofSeconds(2));
            assertThat(token).isGreaterThan(HIGHEST_TOKEN);
            assertThatThrownBy(() -> client.semaphore("gpus", 2).acquire(AMPLE)).hasMessageContaining("has 4 permits");
            assertThat(client.latch("import", 3).countDown()).isOne();
            assertThat(client.job("billing").oncePer(Duration.ofDays(1)).tryStart())
                    .isEmpty();
            assertThat(client.sequence("order").next()).isEqualTo(42);
            assertThat(client.serialNumbers("ORD").next()).isEqualTo("ORD-20850601-000002");
            assertThat(client.timeIds().next()).isGreaterThan(HIGHEST_TIME_ID);
            assertThat(client.fencedValue("shop:stock").set("0", HIGHEST_TOKEN - 1))
                    .isFalse();
            assertThat(client.fencedValue("shop:stock").get(token)).contains("99");
        }
    }
}
