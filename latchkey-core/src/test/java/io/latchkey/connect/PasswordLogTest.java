package io.latchkey.connect;

import static io.latchkey.contract.Caller.resultOf;
import static io.latchkey.support.Rig.AMPLE;
import static org.assertj.core.api.Assertions.assertThat;

import io.latchkey.Latchkey;
import io.latchkey.LatchkeyBuilder;
import io.latchkey.Lease;
import io.latchkey.LeaseLostException;
import io.latchkey.testkit.ChildJvm;
import io.latchkey.testkit.RedisTopology;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** No password reaches a log, even at debug level with every stack trace printed. */
class PasswordLogTest {

    /** Prints what each URI leads to, then holds a lock until its password is withdrawn and its lease lost. */
    static final class Application {
        private Application() {}

        public static void main(String[] uris) {
            for (String uri : List.of(uris).subList(1, uris.length)) {
                try {
                    Latchkey.connect(uri).close();
                } catch (RuntimeException e) {
                    e.printStackTrace(System.out);
                }
            }
            LatchkeyBuilder builder = Latchkey.builder().uri(uris[0]).lease(Duration.ofSeconds(3));
            try (Latchkey client = builder.connect();
                    Lease lease = client.lock("stock").acquire(AMPLE)) {
                CompletableFuture<Boolean> lost = new CompletableFuture<>();
                lease.onLost(() -> lost.complete(true));
                System.out.println("holding " + List.of(builder, client, lease));
                lost.join();
            } catch (LeaseLostException e) {
                e.printStackTrace(System.out);
            }
        }
    }

    @Test
    void whateverGoesWrong() {
        List<String> log = Collections.synchronizedList(new ArrayList<>());
        CompletableFuture<Boolean> holding = new CompletableFuture<>();
        try (RedisTopology redis = RedisTopology.standalone()
                .user("app", Checks.SECRET, "~* &* +@all")
                .start()) {
            redis.initialize("default");
            String uri = redis.uri("app", Checks.SECRET);
            try (ChildJvm application = ChildJvm.of(Application.class)
                    .jvmOptions(
                            "-Dorg.slf4j.simpleLogger.defaultLogLevel=debug",
                            "-Dorg.slf4j.simpleLogger.logFile=System.out")
                    .args(uri, redis.uri("app", "wrong-" + Checks.SECRET), uri + "/99", uri + "/ bad")
                    .onLine(line -> {
                        log.add(line);
                        if (line.startsWith("holding")) {
                            holding.complete(true);
                        }
                    })
                    .start()) {
                resultOf(holding);

                redis.primary().call("ACL", "SETUSER", "app", "resetpass", ">another");
                redis.primary().call("CLIENT", "KILL", "USER", "app");

                assertThat(application.awaitExit()).isZero();
            }
        }

        for (String expected : List.of(
                "DEBUG io.lettuce",
                "WARN io.latchkey",
                "refused the login",
                "no such database",
                "not valid",
                "was lost")) {
            assertThat(log.stream().anyMatch(line -> line.contains(expected)))
                    .as(expected)
                    .isTrue();
        }
        assertThat(log.stream().filter(line -> line.contains(Checks.SECRET))).isEmpty();
    }
}
