package io.latchkey.migration;

import static io.latchkey.migration.Shared.AMPLE;
import static io.latchkey.migration.Shared.SERVER;
import static io.latchkey.migration.Shared.exists;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.latchkey.LatchkeyException;
import io.latchkey.Lockable;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Keys that no wait would free are named as such, and left as they are. */
class MisfitKeyTest {
    @RegisterExtension
    final Clients clients = new Clients();

    private final String name = Shared.newName();

    @ParameterizedTest
    @EnumSource
    void aKeyOfTheWrongType(OldLibrary library) {
        SERVER.call("RPUSH", library.keyOf(name), "data");

        assertRefused(clients.connect(library.bridge()).lock(name), AMPLE, library.keyOf(name), "wrong type", "list");

        assertThat(SERVER.call("LLEN", library.keyOf(name))).isEqualTo(1L);
    }

    @ParameterizedTest
    @EnumSource(names = {"SETNX", "REDISSON", "SPRING_POLLING"})
    void aKeyWithoutATtl(OldLibrary library) {
        String key = library.keyOf(name);
        SERVER.call(
                library == OldLibrary.REDISSON
                        ? new String[] {"HSET", key, "a:1", "1"}
                        : new String[] {"SET", key, "1"});
        Lockable lock = clients.connect(library.bridge()).lock(name);

        assertRefused(lock, Duration.ZERO, key, "can never expire");

        assertThat(SERVER.call("PTTL", key)).isEqualTo(-1L);
        SERVER.call("DEL", key);
        lock.acquire(AMPLE).close();
    }

    @Test
    void aKeyWithoutATtlIsWaitedForInCaseItsHolderLives() throws Exception {
        Lockable lock = clients.connect(OldLibrary.SETNX.bridge()).lock(name);
        SERVER.call("SET", name, "1");
        var waiting = lock.acquireAsync(AMPLE);
        assertRefused(
                clients.connect(OldLibrary.SETNX.bridge().keys(any -> name)).lock(name + "-2"),
                Duration.ofSeconds(2),
                "can never expire");

        SERVER.call("DEL", name);

        waiting.get().close();
    }

    @ParameterizedTest
    @EnumSource(names = {"ACQUIRED_AT", "EXPIRES_AT"})
    void aValueThatIsNoTimeInMilliseconds(OldLibrary library) {
        Lockable lock = clients.connect(library.bridge()).lock(name);
        long now = System.currentTimeMillis();

        for (Object value : new Object[] {"locked", "", 1, now / 1000, now * 1000, Long.MAX_VALUE}) {
            SERVER.call("SET", name, value.toString());
            assertRefused(lock, AMPLE, name, "no timestamp in milliseconds");
            assertThat(exists(name)).isTrue();
        }
    }

    private static void assertRefused(Lockable lock, Duration wait, String... words) {
        assertThatThrownBy(() -> lock.tryAcquire(wait))
                .isExactlyInstanceOf(LatchkeyException.class)
                .hasMessageContainingAll(words);
    }
}
