package io.latchkey.bench.scale;

import io.latchkey.bench.contender.Contender;
import io.latchkey.bench.load.Pinger;
import io.latchkey.bench.load.Row;
import io.latchkey.bench.load.Run;
import io.latchkey.bench.load.Team;
import io.latchkey.bench.measure.Figures;
import io.latchkey.bench.measure.Plan;
import io.latchkey.bench.measure.RedisUsage;
import io.latchkey.bench.measure.Remote;
import io.latchkey.testkit.RedisNode;
import io.latchkey.testkit.RedisTopology;
import java.time.Duration;

/** What idle members cost Redis, and what they cost one thread of another client that takes free locks. */
final class IdleMembers {
    private static final int SMALL = 100;
    private static final int LARGE = 1_000;

    /** Each member's first heartbeat after a join takes the long way through the script. */
    private static final Duration SETTLING = Duration.ofSeconds(2);

    private static final String CORE = "Redis CPU when idle, % of a core";
    private static final String HEARTBEAT = "A heartbeat, µs in Redis";
    private static final String MEMORY = "Redis memory, bytes a member";
    private static final String WAIT = "Another client's p50 wait, ms";
    private static final String PAIR = "Another client's pair, µs in Redis";

    private IdleMembers() {}

    static Sheet measure(Plan plan) throws InterruptedException {
        Sheet sheet = new Sheet("Idle members");
        try (RedisTopology topology = RedisTopology.standalone().start()) {
            topology.initialize("default");
            try (Team other = new Team(
                            "idle-members",
                            Contender.LATCHKEY,
                            Row.FREE_NAMES.workload(),
                            topology.uri(),
                            topology.primaries(),
                            plan);
                    Remote idlers = Remote.start(Idlers.class, "idle-members", plan, topology.uri())) {
                idlers.awaitReady();
                other.warmUp(plan.shortWarmUp());
                notePings(sheet, topology.primary());
                for (int size : new int[] {0, SMALL, LARGE}) {
                    idlers.ask(size, Integer.class);
                    Thread.sleep(SETTLING.toMillis());
                    measure(sheet, size, topology.primary(), other, plan);
                }
            }
        }
        sheet.expectUnder(CORE, 5);
        sheet.expectFlat(HEARTBEAT, SMALL);
        sheet.expectFlat(MEMORY, SMALL);
        sheet.expectFlat(WAIT, 0);
        sheet.expectFlat(PAIR, 0);
        return sheet;
    }

    /** What Redis would spend on waking up for the heartbeats, if they did nothing. */
    private static void notePings(Sheet sheet, RedisNode redis) {
        RedisUsage before = RedisUsage.of(redis);
        Pinger.medianMillis(redis.host(), redis.port(), Duration.ofSeconds(1).dividedBy(LARGE), sent -> sent < LARGE);
        double percent = 100 * before.untilNow(redis).cpuMicros() / 1e6;
        sheet.note("For comparison, a thousand bare PINGs a second cost this Redis " + Figures.of(percent)
                + "% of a core.");
    }

    private static void measure(Sheet sheet, int size, RedisNode redis, Team other, Plan plan)
            throws InterruptedException {
        RedisUsage before = RedisUsage.of(redis);
        Thread.sleep(plan.duration().toMillis());
        RedisUsage idle = before.untilNow(redis);
        sheet.put(CORE, size, 100 * idle.cpuMicros() / idle.wallMicros());
        sheet.put("Heartbeats a second", size, 1e6 * idle.scripts() / idle.wallMicros());
        if (size > 0) {
            sheet.put(HEARTBEAT, size, idle.scriptMicros() / idle.scripts());
            sheet.put(MEMORY, size, Gauges.partitionBytes(redis) / size);
        }
        Run run = other.run(plan.duration());
        RedisUsage busy = run.redis().get(0);
        double heartbeats = idle.scriptMicros() * busy.wallMicros() / idle.wallMicros();
        sheet.put(WAIT, size, run.p50Millis());
        sheet.put("Another client's p99 wait, ms", size, run.p99Millis());
        sheet.put("Another client's pairs a second", size, run.perSecond());
        sheet.put(PAIR, size, (busy.scriptMicros() - heartbeats) / run.operations());
    }
}
