package io.latchkey.field;

import static org.assertj.core.api.Assertions.assertThat;

import io.latchkey.contract.Primitive;
import io.latchkey.support.Rig;
import io.latchkey.support.SharedRedis;
import io.latchkey.testkit.ChildJvm;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JvmExitTest {
    @AutoClose
    private final Rig rig = Rig.on(SharedRedis.STANDALONE.get());

    @ParameterizedTest
    @ValueSource(strings = {"return", "exit", "SIGTERM"})
    void aNormalExitTellsTheHolderAndFreesItsLocks(String how) {
        try (ChildJvm holder = Peer.start(rig)) {
            Peer.hold(holder, Primitive.LOCK, "stock");

            if (how.equals("SIGTERM")) {
                holder.terminate();
            } else {
                holder.send(how);
                assertThat(holder.awaitExit()).isZero();
            }

            assertThat(holder.readLine()).isEqualTo("lost stock");
            assertThat(rig.busyFields()).isEmpty();
        }
    }

    @Test
    void withoutTheHookAnOpenClientNeitherKeepsTheJvmAliveNorFreesAnything() {
        try (ChildJvm holder = Peer.start(rig, false)) {
            Peer.hold(holder, Primitive.LOCK, "stock");

            holder.send("return");

            assertThat(holder.awaitExit()).isZero();
            assertThat(rig.busyFields()).containsExactly("l:stock");
        }
    }
}
