package io.latchkey.examples.legacy;

import io.latchkey.testkit.FakeClock;
import io.latchkey.testkit.RedisTopology;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Plays every situation on a Redis of its own. Exits 1 unless each harms the recipe and none harms Latchkey. */
final class LegacyFailures {
    private LegacyFailures() {}

    public static void main(String[] args) throws InterruptedException {
        List<Finding> findings = new ArrayList<>();
        play(finding -> {
            findings.add(finding);
            System.out.println(finding.describe());
        });
        if (!FakeClock.isAvailable()) {
            System.out.println("The fast clock was left out. " + FakeClock.REQUIREMENT);
        }
        System.exit(findings.stream().allMatch(each -> each.harmsRecipe() && !each.harmsLatchkey()) ? 0 : 1);
    }

    static void play(Consumer<Finding> report) throws InterruptedException {
        try (RedisTopology redis = RedisTopology.standalone().start()) {
            redis.initialize("default");
            try (Instance a = Instance.connect(redis.uri());
                    Instance b = Instance.connect(redis.uri())) {
                Situations situations = new Situations(a, b);
                report.accept(situations.sameMillisecond());
                report.accept(situations.lateUnlock());
                situations.fastClockThenKill(redis.uri()).ifPresent(report);
                report.accept(situations.race());
                report.accept(situations.crash());
                report.accept(situations.slowHolder());
            }
        }
    }
}
