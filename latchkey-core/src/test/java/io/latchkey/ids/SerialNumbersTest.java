package io.latchkey.ids;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.LIST;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.latchkey.Latchkey;
import io.latchkey.SerialNumbers;
import io.latchkey.support.Rig;
import io.latchkey.testkit.FakeClock;
import io.latchkey.testkit.RedisTopology;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The server's clock is years from the client's throughout. */
class SerialNumbersTest {
    @AutoClose
    private Rig rig;

    @AutoClose
    private RedisTopology redis;

    private Latchkey client;

    @BeforeEach
    void start() {
        assumeTrue(FakeClock.isAvailable(), FakeClock.REQUIREMENT);
        redis = RedisTopology.standalone().adjustableClock().start();
        rig = Rig.on(redis);
        setClock("2031-12-31T15:50:00Z");
        client = rig.connect();
    }

    private void setClock(String time) {
        redis.primary().clockOffset(Duration.between(Instant.now(), Instant.parse(time)));
    }

    @Test
    void restartAtMidnightInTheirZoneAndNeverGoBack() {
        ZoneId shanghai = ZoneId.of("Asia/Shanghai");
        SerialNumbers orders = client.serialNumbers("ORD").inZone(shanghai);
        assertThat(Stream.generate(orders::next).limit(2))
                .containsExactly("ORD-20311231-000001", "ORD-20311231-000002");

        setClock("2031-12-31T16:10:00Z");
        assertThat(orders.nextAsync().join()).isEqualTo("ORD-20320101-000001");
        assertThat(client.serialNumbers("UTC").next()).isEqualTo("UTC-20311231-000001");

        setClock("2031-12-31T15:00:00Z");
        assertThat(rig.connect().serialNumbers("ORD").inZone(shanghai).next()).isEqualTo("ORD-20320101-000002");
        assertThat(orders.next()).isEqualTo("ORD-20320101-000003");
        assertThat(redis.primary().call("KEYS", "*serial:ORD*"))
                .asInstanceOf(LIST)
                .hasSize(1);
    }

    @Test
    void restartMonthlyOrYearly() {
        SerialNumbers monthly = client.serialNumbers("m")
                .withPrefix("发票%s")
                .restartingEvery(ChronoUnit.MONTHS)
                .paddedTo(2);
        SerialNumbers yearly = client.serialNumbers("y")
                .withPrefix("")
                .restartingEvery(ChronoUnit.YEARS)
                .paddedTo(2);
        assertThat(monthly.next() + " " + yearly.next()).isEqualTo("发票%s203112-01 2031-01");
        setClock("2032-01-05T00:00:00Z");
        assertThat(monthly.next() + " " + yearly.next()).isEqualTo("发票%s203201-01 2032-01");
        setClock("2032-01-25T00:00:00Z");
        assertThat(monthly.next() + " " + yearly.next()).isEqualTo("发票%s203201-02 2032-02");
        setClock("2032-02-01T00:01:00Z");
        assertThat(monthly.next() + " " + yearly.next()).isEqualTo("发票%s203202-01 2032-03");
    }

    @Test
    void outgrowTheirWidthAndHonourAFloor() {
        SerialNumbers orders =
                client.serialNumbers("A").paddedTo(2).withFloor(day -> day.equals(LocalDate.of(2031, 12, 31)) ? 98 : 0);

        assertThat(Stream.generate(orders::next).limit(2)).containsExactly("A-20311231-99", "A-20311231-100");
    }

    @Test
    void aClientRemembersItsPeriodWhenTheKeyIsLostAndTheClockGoesBack() {
        SerialNumbers orders = client.serialNumbers("A");
        orders.next();
        setClock("2032-01-01T01:00:00Z");
        orders.next();

        setClock("2031-12-31T23:00:00Z");
        redis.primary().call("DEL", "latchkey:" + rig.namespace() + ":serial:A");

        assertThat(orders.next()).isEqualTo("A-20320101-000002");
    }
}
