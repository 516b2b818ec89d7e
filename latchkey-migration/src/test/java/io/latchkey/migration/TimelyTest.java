package io.latchkey.migration;

import static io.latchkey.migration.Shared.AMPLE;
import static io.latchkey.migration.Shared.OLD;
import static io.latchkey.migration.Shared.SERVER;
import static io.latchkey.migration.Shared.exists;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.latchkey.Lease;
import io.latchkey.LeaseLostException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What a bridge does only if it gets to Redis within a fraction of a second: refreshes, and the check at a release. */
@Isolated("Other tests' start-up can stall this JVM for that long")
class TimelyTest {
    @RegisterExtension
    final Clients clients = new Clients();

    private final String name = Shared.newName();

    @Test
    void aHoldOutlastsTheDefaultThresholdOfOneSecond() throws Exception {
        OldLock old = OLD.recipe(OldLibrary.ACQUIRED_AT, name, Duration.ofSeconds(1));

        clients.connect(LegacyBridge.of("acquired-at")).lock(name).run(AMPLE, lease -> {
            assertThat(old.tryLock(Duration.ofMillis(1500))).isFalse();
        });
    }

    @Test
    void everyFormatsKeyIsKeptFreshPastItsLife() throws Exception {
        Duration life = Duration.ofSeconds(2);
        List<OldLibrary> libraries =
                List.of(OldLibrary.SETNX, OldLibrary.EXPIRES_AT, OldLibrary.REDISSON, OldLibrary.SPRING_POLLING);
        List<Lease> leases = libraries.stream()
                .map(each -> clients.connect(each.bridge().staleAfter(life))
                        .lock(name + each)
                        .acquire(AMPLE))
                .toList();

        Thread.sleep(life.toMillis() + 100);

        for (OldLibrary library : libraries) {
            assertThat(OLD.lock(library, name + library).tryLock())
                    .as("%s", library)
                    .isFalse();
        }
        leases.forEach(Lease::close);
    }

    @ParameterizedTest
    @EnumSource
    void aReleaseJustAfterATheftFailsAndLeavesTheThiefAlone(OldLibrary library) throws Exception {
        Lease lease = clients.connect(library.bridge()).lock(name).acquire(AMPLE);
        SERVER.call("DEL", library.keyOf(name));
        OldLock thief = OLD.lock(library, name);
        assertThat(thief.tryLock()).isTrue();

        assertThatThrownBy(lease::close).isInstanceOf(LeaseLostException.class).hasMessageContaining("old client");

        assertThat(exists(library.keyOf(name))).isTrue();
        thief.unlock();
    }
}
