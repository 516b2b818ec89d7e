package io.latchkey.migration;

import static io.latchkey.migration.Shared.AMPLE;
import static io.latchkey.migration.Shared.OLD;
import static io.latchkey.migration.Shared.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.latchkey.Lockable;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.data.redis.core.RedisTemplate;
import org.springframework.data.redis.serializer.RedisSerializer;

/** The bridge beside RedisTemplate's own serializers. */
class SerializerTest {
    private static final AtomicBoolean WAS_DESERIALIZED = new AtomicBoolean();

    @RegisterExtension
    final Clients clients = new Clients();

    private final String name = Shared.newName() + " \"订单\"\\\n";

    static Stream<Arguments> recipesAndSerializers() {
        return Stream.of(OldLibrary.SETNX, OldLibrary.ACQUIRED_AT, OldLibrary.EXPIRES_AT)
                .flatMap(recipe -> Stream.of(
                        Arguments.of(recipe, "string", "string"),
                        Arguments.of(recipe, "json", "json"),
                        Arguments.of(recipe, "jdk", "jdk"),
                        Arguments.of(recipe, "string", "json-long"),
                        Arguments.of(recipe, "string", "jdk-long")));
    }

    @ParameterizedTest
    @MethodSource("recipesAndSerializers")
    void eachSideReadsWhatTheOtherWrites(OldLibrary recipe, String keys, String values) throws Exception {
        RedisTemplate<String, Object> template = template(keys, values);
        LongFunction<Object> toValue = values.endsWith("-long") ? Long::valueOf : Long::toString;
        OldLock old = new Recipe<>(recipe, template, toValue, name, Recipe.LONG_LIFE);
        Lockable lock = clients.connect(recipe.bridge().keySerializer(keys).valueSerializer(values))
                .lock(name);

        lock.run(AMPLE, lease -> {
            assertThat(old.tryLock()).isFalse();
            assertThat(template.opsForValue().get(name))
                    .isInstanceOf(values.endsWith("-long") ? Long.class : String.class);
        });
        eventually().until(() -> !template.hasKey(name));
        assertThat(old.tryLock()).isTrue();
        assertThat(lock.tryAcquire()).isEmpty();
        if (recipe != OldLibrary.SETNX) {
            template.opsForValue()
                    .set(name, toValue.apply(System.currentTimeMillis() - 2 * Recipe.LONG_LIFE.toMillis()));
            lock.acquire(AMPLE).close();
        }
    }

    @Test
    void keysAreTheBytesThatSpringWrites() {
        Random random = new Random(9);
        for (int i = 0; i < 500; i++) {
            String key = random.ints(12, 0, i % 2 == 0 ? 128 : 0xD000)
                    .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                    .toString();
            for (Serializer ours : List.of(Serializer.STRING, Serializer.JSON, Serializer.JDK)) {
                assertThat(ours.write(key))
                        .as("%s of %s", ours, key)
                        .isEqualTo(springs(Choices.nameOf(ours)).serialize(key));
            }
        }
    }

    @Test
    void aJsonKeyThatJacksonVersionsWriteDifferentlyIsRefused() {
        Lockable lock =
                clients.connect(OldLibrary.SETNX.bridge().keySerializer("json")).lock("🔒");

        assertThatThrownBy(lock::tryAcquire).hasMessageContaining("U+1F512");
    }

    @Test
    void anObjectInTheKeyIsNeverDeserialized() {
        RedisTemplate<String, Object> template = template("jdk", "jdk");
        template.opsForValue().set(name, new Tripwire());
        LegacyBridge bridge =
                OldLibrary.ACQUIRED_AT.bridge().keySerializer("jdk").valueSerializer("jdk");

        assertThatThrownBy(clients.connect(bridge).lock(name)::tryAcquire).hasMessageContaining("no timestamp");

        assertThat(WAS_DESERIALIZED).isFalse();
        template.opsForValue().get(name);
        assertThat(WAS_DESERIALIZED).isTrue();
    }

    private static final class Tripwire implements Serializable {
        private static final long serialVersionUID = 1;

        private void readObject(ObjectInputStream stream) {
            WAS_DESERIALIZED.set(true);
        }
    }

    private static RedisTemplate<String, Object> template(String keys, String values) {
        RedisTemplate<String, Object> template = new RedisTemplate<>();
        template.setConnectionFactory(OLD.connections);
        template.setKeySerializer(springs(keys));
        template.setValueSerializer(springs(values));
        template.afterPropertiesSet();
        return template;
    }

    @SuppressWarnings("unchecked") // the string serializer is given only strings
    private static RedisSerializer<Object> springs(String serializer) {
        return switch (serializer.replace("-long", "")) {
            case "json" -> RedisSerializer.json();
            case "jdk" -> RedisSerializer.java();
            default -> (RedisSerializer<Object>) (RedisSerializer<?>) RedisSerializer.string();
        };
    }
}
