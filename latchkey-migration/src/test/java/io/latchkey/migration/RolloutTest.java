package io.latchkey.migration;

import static io.latchkey.migration.Shared.eventually;
import static io.latchkey.migration.Worker.Role.BRIDGED;
import static io.latchkey.migration.Worker.Role.NEW;
import static io.latchkey.migration.Worker.Role.OLD;
import static org.assertj.core.api.Assertions.assertThat;

import io.latchkey.migration.Worker.Role;
import io.latchkey.testkit.ChildJvm;
import io.latchkey.testkit.RedisTopology;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Two JVMs contend on one counter, and each is redeployed while the other goes on. */
@Isolated
class RolloutTest {
    /** What each JVM must add at each stage, while the other contends. */
    private static final int INCREMENTS = Integer.getInteger("latchkey.rollout.increments", 10);

    private static RedisTopology sentinel;
    private static ChildJvm east;
    private static ChildJvm west;
    private static boolean areIdle;

    private final String name = Shared.newName();
    private RedisTopology redis;
    private OldLibrary library;

    @BeforeAll
    static void startSentinel() {
        sentinel = Shared.start(RedisTopology.sentinel());
    }

    @AfterAll
    static void stop() {
        east.close();
        west.close();
        sentinel.close();
    }

    @BeforeEach
    void startWorkersUnlessIdle() {
        if (!areIdle) {
            east = ChildJvm.start(Worker.class);
            west = ChildJvm.start(Worker.class);
        }
        areIdle = false;
    }

    @AfterEach
    void killWorkersUnlessIdle() {
        if (!areIdle) {
            east.close();
            west.close();
        }
    }

    @ParameterizedTest
    @EnumSource
    void onStandalone(OldLibrary library) {
        rollOut(Shared.REDIS, library);
    }

    @ParameterizedTest
    @EnumSource
    void onSentinel(OldLibrary library) {
        rollOut(sentinel, library);
    }

    @Test
    void skippingTheBridgeLosesIncrements() {
        begin(Shared.REDIS, OldLibrary.SETNX, OLD, NEW);

        eventually().until(() -> ask(east, "count") + ask(west, "count") > counter());

        assertThat(finish()).isGreaterThan(counter());
    }

    private void rollOut(RedisTopology redis, OldLibrary library) {
        begin(redis, library, OLD, OLD);
        bothAdvance("all old");
        long total = redeploy(east, BRIDGED, "mixed");
        total += redeploy(west, BRIDGED, "all bridged");
        total += redeploy(east, NEW, "bridged beside unbridged");
        total += redeploy(west, NEW, "all new");
        total += finish();

        assertThat(counter()).isEqualTo(total);
        assertThat(redis.primary().call("EXISTS", library.keyOf(name))).isEqualTo(0L);
    }

    private void begin(RedisTopology redis, OldLibrary library, Role inEast, Role inWest) {
        this.redis = redis;
        this.library = library;
        redis.primary().call("SET", name + ":count", "0");
        east.send(start(inEast));
        west.send(start(inWest));
        List.of(east, west).forEach(RolloutTest::answer);
    }

    /** Returns what the worker did in its last role. */
    private long redeploy(ChildJvm worker, Role role, String stage) {
        long done = ask(worker, "stop");
        ask(worker, start(role));
        bothAdvance(stage);
        return done;
    }

    private void bothAdvance(String stage) {
        long eastGoal = ask(east, "count") + INCREMENTS;
        long westGoal = ask(west, "count") + INCREMENTS;
        eventually()
                .alias(stage)
                .atMost(Duration.ofMinutes(2))
                .until(() -> ask(east, "count") >= eastGoal && ask(west, "count") >= westGoal);
    }

    private long finish() {
        long done = ask(east, "stop") + ask(west, "stop");
        areIdle = true;
        return done;
    }

    private String start(Role role) {
        return "start %s %s %s %s".formatted(role, library, redis.uri(), name);
    }

    private long counter() {
        return Long.parseLong((String) redis.primary().call("GET", name + ":count"));
    }

    private static long ask(ChildJvm worker, String order) {
        worker.send(order);
        return answer(worker);
    }

    private static long answer(ChildJvm worker) {
        return Long.parseLong(worker.awaitLine("did ").substring("did ".length()));
    }
}
