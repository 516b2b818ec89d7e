package io.latchkey.faults;

import static io.latchkey.faults.Scenario.LOCK;
import static io.latchkey.support.Rig.AMPLE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.latchkey.Latchkey;
import io.latchkey.UnavailableException;
import io.latchkey.testkit.ChildJvm;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.function.UnaryOperator;

/** A holder in another JVM, which can be frozen, killed, given a wrong clock or put in a network namespace. */
final class RemoteHolder implements AutoCloseable {
    private final Scenario scenario;
    private final ChildJvm jvm;
    private boolean isStopped;

    RemoteHolder(Scenario scenario, Duration lease, UnaryOperator<ChildJvm.Builder> options) {
        this.scenario = scenario;
        jvm = options.apply(ChildJvm.of(Main.class).args(scenario.redis.uri(), lease.toString()))
                .start();
        jvm.awaitLine("connected");
    }

    /** Takes the lock, and enters the lease in the history. A process that is stopped counts as holding nothing. */
    Hold acquire() {
        long token = Long.parseLong(ask("acquire"));
        Hold hold = new Hold() {
            @Override
            public long token() {
                return token;
            }

            @Override
            public boolean isValid() {
                return askUnlessStopped("valid", false);
            }

            @Override
            public boolean isKnownToBeOver() {
                return askUnlessStopped("over", true);
            }
        };
        scenario.history.granted(LOCK, "remote holder", hold);
        return hold;
    }

    void release() {
        ask("release");
    }

    /** Tries for a name that nobody holds, and tells whether the outcome was "unavailable". */
    boolean findsRedisUnavailable() {
        return Boolean.parseBoolean(ask("unavailable"));
    }

    synchronized void freeze() {
        isStopped = true;
        jvm.freeze();
    }

    /** Thaws it with the question already waiting, and returns whether its lease was valid on waking. */
    synchronized boolean thaw() {
        jvm.send("valid");
        jvm.thaw();
        isStopped = false;
        return Boolean.parseBoolean(jvm.readLine());
    }

    synchronized void kill() {
        isStopped = true;
        jvm.kill();
    }

    private synchronized boolean askUnlessStopped(String question, boolean ifStopped) {
        return isStopped ? ifStopped : Boolean.parseBoolean(ask(question));
    }

    private synchronized String ask(String question) {
        jvm.send(question);
        return jvm.readLine();
    }

    @Override
    public void close() {
        kill();
    }

    /** Answers each line of its input with one line. */
    public static final class Main {
        private Main() {}

        public static void main(String[] args) throws IOException {
            Latchkey client = Latchkey.builder()
                    .uri(args[0])
                    .lease(Duration.parse(args[1]))
                    .connect();
            System.out.println("connected");
            BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
            Hold.Local hold = null;
            for (String line = input.readLine(); line != null; line = input.readLine()) {
                switch (line) {
                    case "acquire" -> {
                        hold = new Hold.Local(client.lock(LOCK).acquire(AMPLE));
                        System.out.println(hold.token());
                    }
                    case "release" -> {
                        hold.release();
                        System.out.println("released");
                    }
                    case "valid" -> System.out.println(hold.isValid());
                    case "over" -> System.out.println(hold.isKnownToBeOver());
                    case "unavailable" -> System.out.println(isUnavailable(client));
                    default -> throw new IllegalArgumentException(line);
                }
            }
        }

        private static boolean isUnavailable(Latchkey client) {
            try {
                client.lock("free").tryAcquire(Duration.ofMillis(500)).ifPresent(lease -> lease.close());
                return false;
            } catch (UnavailableException expected) {
                return true;
            }
        }
    }
}
