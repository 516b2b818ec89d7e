package io.latchkey.bench.scale;

import io.latchkey.bench.measure.Plan;
import io.latchkey.bench.measure.RedisUsage;
import io.latchkey.bench.measure.Remote;
import io.latchkey.bench.measure.Spread;
import io.latchkey.bench.scale.Crowd.Answer;
import io.latchkey.bench.scale.Crowd.Request;
import io.latchkey.testkit.RedisNode;
import io.latchkey.testkit.RedisTopology;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** Many callers queue for one name, and each then gets its turn. */
final class Waiters {
    private static final int SMALL = 1_000;
    private static final int LARGE = 10_000;

    private record Sample(Answer answer, RedisUsage redis) {}

    private Waiters() {}

    static Sheet measure(Plan plan) {
        Sheet sheet = new Sheet("Waiters");
        try (RedisTopology topology = RedisTopology.standalone().start()) {
            topology.initialize("default");
            try (Remote crowd = Remote.start(Crowd.class, "waiters-async", plan, topology.uri())) {
                measure(sheet, crowd, topology.primary(), plan, false);
            }
            Path jdk = plan.virtualThreadsJdk();
            if (jdk == null) {
                sheet.note(
                        "Virtual threads were skipped: they need JDK 21 or later, named by `--virtual-threads-jdk`.");
                return sheet;
            }
            try (Remote crowd = Remote.startOn(jdk, Crowd.class, "waiters-virtual", plan, topology.uri())) {
                measure(sheet, crowd, topology.primary(), plan, true);
            }
            sheet.note("Virtual threads ran on Java " + Jdk.version(jdk) + ". Their heap includes their stacks.");
        }
        return sheet;
    }

    private static void measure(Sheet sheet, Remote crowd, RedisNode redis, Plan plan, boolean virtual) {
        crowd.awaitReady();
        for (boolean fair : new boolean[] {false, true}) {
            String kind = (fair ? "`fairLock`" : "`lock`") + (virtual ? " on virtual threads" : ", async");
            String time = kind + ": µs a waiter to queue and be served";
            String heap = kind + ": heap bytes a waiter";
            crowd.ask(new Request(LARGE, fair, virtual), Answer.class); // warms the JVM
            for (int size : new int[] {LARGE, SMALL}) {
                List<Sample> samples = new ArrayList<>();
                while (samples.size() < plan.runs()) {
                    RedisUsage before = RedisUsage.of(redis);
                    Answer answer = crowd.ask(new Request(size, fair, virtual), Answer.class);
                    samples.add(new Sample(answer, before.untilNow(redis)));
                }
                sheet.put(time, size, each(samples, size, s -> s.answer.queueMicros() + s.answer.drainMicros()));
                sheet.put(heap, size, each(samples, size, s -> (double) s.answer.heapBytes()));
                sheet.put(kind + ": Redis CPU µs a waiter", size, each(samples, size, s -> s.redis.cpuMicros()));
            }
            sheet.expectFlat(time, SMALL);
            sheet.expectFlat(heap, SMALL);
        }
    }

    private static double each(List<Sample> samples, int size, ToDoubleFunction<Sample> figure) {
        return Spread.of(samples, figure).median() / size;
    }
}
