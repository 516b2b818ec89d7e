package io.latchkey.examples.legacy;

import static org.assertj.core.api.Assertions.assertThat;

import io.latchkey.testkit.FakeClock;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class LegacyFailuresTest {
    @Test
    @Timeout(180)
    void everySituationHarmsItsRecipeAndNoneHarmsLatchkey() throws InterruptedException {
        List<Finding> findings = new ArrayList<>();

        LegacyFailures.play(findings::add);

        assertThat(findings)
                .hasSize(FakeClock.isAvailable() ? 6 : 5)
                .allMatch(Finding::harmsRecipe)
                .noneMatch(Finding::harmsLatchkey);
    }
}
