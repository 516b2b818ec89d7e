package io.latchkey.connect;

import static io.latchkey.contract.Caller.resultOf;
import static io.latchkey.support.Rig.AMPLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.latchkey.Latchkey;
import io.latchkey.Lease;
import io.latchkey.contract.Primitive;
import io.latchkey.support.Rig;
import io.latchkey.support.SharedRedis;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class NameTest {
    private static final List<String> AWKWARD = List.of(
            "a",
            "A",
            " a",
            "a ",
            " ",
            "{a}b",
            "}{",
            "{}",
            "库存",
            "🔒",
            "\u00e9",
            "e\u0301",
            "a\nb",
            "a\r\nb",
            "\0",
            "a\0b",
            ":",
            "l:a",
            "s:a",
            "m:a",
            "header",
            "roster",
            "format",
            "*",
            "[a]",
            "\\",
            "%s%d",
            "'\"]]--",
            "0",
            "1e3",
            "x".repeat(1024),
            "库".repeat(341),
            "🔒".repeat(256));

    @ParameterizedTest
    @EnumSource
    void anyTextIsANameOfItsOwn(SharedRedis topology) {
        try (Rig rig = Rig.on(topology.get())) {
            Latchkey here = rig.connect();
            Latchkey there = rig.connect();

            List<Lease> held = AWKWARD.stream()
                    .flatMap(name -> Stream.of(here.lock(name), here.semaphore(name, 1)))
                    .map(lock -> lock.tryAcquire().orElseThrow())
                    .toList();

            assertThat(rig.busyFields())
                    .containsExactlyInAnyOrderElementsOf(AWKWARD.stream()
                            .flatMap(name -> Stream.of("l:" + name, "s:" + name))
                            .toList());
            assertThat(AWKWARD)
                    .allSatisfy(
                            name -> assertThat(there.lock(name).tryAcquire()).isEmpty());
            CompletableFuture<Lease> all = there.multiLock(AWKWARD).acquireAsync(AMPLE);
            held.forEach(Lease::close);
            try (Lease lease = resultOf(all)) {
                assertThat(AWKWARD.stream().map(lease::token)).doesNotHaveDuplicates();
            }
            rig.assertNothingHeld();
        }
    }

    @Test
    void aBadNameIsRefusedByEveryFactoryWithTheReason() {
        Map<String, String> reasons = Map.of(
                "",
                "empty",
                "x".repeat(1025),
                "1024 bytes",
                "库".repeat(342),
                "1024 bytes",
                "x".repeat(10_000_000),
                "1024 bytes",
                "🔒".substring(0, 1),
                "surrogate");

        try (Rig rig = Rig.on(SharedRedis.STANDALONE.get())) {
            Latchkey client = rig.connect();
            for (Primitive primitive : Primitive.values()) {
                reasons.forEach((name, reason) -> assertThatIllegalArgumentException()
                        .isThrownBy(() -> primitive.of(client, name))
                        .withMessageContaining(reason));
            }
            assertThatNullPointerException().isThrownBy(() -> client.lock(null)).withMessageContaining("name");
        }
    }

    @Test
    void aNameCannotForgeALogLineOrSteerATerminal() {
        String name = "a\r\nINFO \u001b[2J%s";

        try (Rig rig = Rig.on(SharedRedis.STANDALONE.get());
                Lease lease = rig.connect().lock(name).acquire(AMPLE)) {
            Throwable busy = catchThrowable(() -> rig.connect().lock(name).acquire(Duration.ZERO));

            assertThat(List.of(lease.toString(), busy.getMessage()))
                    .allSatisfy(text -> assertThat(text).contains("INFO", "%s").doesNotContainPattern("\\p{Cntrl}"));
        }
    }
}
