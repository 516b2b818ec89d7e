package io.latchkey.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class ChildJvmTest {
    @Test
    void exchangesLinesFreezesAndTerminates() {
        try (ChildJvm child = ChildJvm.start(Echo.class, "two words $HOME")) {
            assertThat(child.readLine()).isEqualTo("two words $HOME");
            child.freeze();
            child.send("锁");
            assertThat(child.pollLine(Duration.ofMillis(200))).isEmpty();
            child.thaw();
            assertThat(child.readLine()).isEqualTo("锁");

            assertThat(child.terminate()).isEqualTo(143);
            assertThat(child.readLine()).isEqualTo("hook ran");
            assertThatThrownBy(child::readLine).hasMessageContaining("before it ended");
        }
    }

    @Test
    void skewsTheWallClockAndLeavesTimedWaitsAlone() {
        assumeTrue(FakeClock.isAvailable(), FakeClock.REQUIREMENT);
        try (ChildJvm child =
                ChildJvm.of(Clock.class).clockOffset(Duration.ofHours(-1)).start()) {
            assertThat(Long.parseLong(child.readLine()))
                    .isCloseTo(System.currentTimeMillis() - 3_600_000, within(60_000L));
            assertThat(Long.parseLong(child.readLine())).isGreaterThanOrEqualTo(100);
        }
    }

    @Test
    void aKilledJvmLeavesNoProcessOrFileEvenIfTheyWereFrozen() {
        try (ChildJvm owner = ChildJvm.start(Owner.class)) {
            Path folder = Path.of(owner.readLine());
            List<ProcessHandle> started =
                    ProcessHandle.of(owner.pid()).orElseThrow().descendants().toList();
            assertThat(folder).isNotEmptyDirectory();
            assertThat(started).hasSize(3);

            owner.kill();
            await().until(() -> !Files.exists(folder) && started.stream().noneMatch(ChildJvmTest::isRunning));
        }
    }

    /** In a container, nothing may collect an orphan's exit status: it then counts as alive, but has no command. */
    private static boolean isRunning(ProcessHandle process) {
        return process.isAlive() && process.info().command().isPresent();
    }

    static final class Echo {
        public static void main(String[] args) {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook ran")));
            System.out.println(args[0]);
            new BufferedReader(new InputStreamReader(System.in, UTF_8)).lines().forEach(System.out::println);
        }
    }

    @SuppressWarnings("WaitNotInLoop") // A wait that ends early is the fault to be seen.
    static final class Clock {
        public static void main(String[] args) throws InterruptedException {
            System.out.println(System.currentTimeMillis());
            Object monitor = new Object();
            long start = System.nanoTime();
            synchronized (monitor) {
                monitor.wait(100);
            }
            System.out.println((System.nanoTime() - start) / 1_000_000);
        }
    }

    static final class Owner {
        public static void main(String[] args) throws IOException {
            RedisNode node = RedisTopology.standalone().start().primary();
            node.freeze();
            ChildJvm.start(Echo.class, "").freeze();
            System.out.println(node.server().dataFolder().getParent().getParent());
            System.in.read();
        }
    }
}
