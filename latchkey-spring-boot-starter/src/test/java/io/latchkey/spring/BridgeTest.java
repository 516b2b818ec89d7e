package io.latchkey.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.latchkey.Latchkey;
import io.latchkey.LeaseLostException;
import io.latchkey.LockTimeoutException;
import java.time.Duration;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.redisson.api.RLock;
import org.redisson.api.RedissonClient;
import org.springframework.boot.SpringBootVersion;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.core.RedisTemplate;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.util.ClassUtils;
import reactor.core.publisher.Mono;

/** The same annotated methods, with and without {@code latchkey.bridge}, against old code on a RedisTemplate. */
class BridgeTest {
    private static final String BRIDGE = "latchkey.bridge.";

    static class Stock {
        @Locked(name = "stock", key = "#sku", waitTime = "0s")
        public <T> T sell(String sku, Supplier<T> work) {
            return work.get();
        }

        @Locked(name = "stock", key = "#sku", waitTime = "0s")
        public <T> Mono<T> sellLater(String sku, Supplier<T> work) {
            return Mono.fromSupplier(work);
        }
    }

    private static App bridged(String format) {
        return App.of(Stock.class).withAuto(App.BOOT_REDIS).with(BRIDGE + "format", format);
    }

    private static boolean oldCodeTakes(App app, String key) {
        return app.bean(StringRedisTemplate.class).opsForValue().setIfAbsent(key, "old", Duration.ofMinutes(5));
    }

    @Test
    void annotatedMethodsAndOldCodeExcludeEachOther() {
        try (App app = bridged(" SETNX ").with(BRIDGE + "keys", "lock:{name} ").start()) {
            Stock stock = app.bean(Stock.class);
            assertThat(stock.sell("a", () -> oldCodeTakes(app, "lock:stock:a"))).isFalse();
            assertThat(stock.sellLater("b", () -> oldCodeTakes(app, "lock:stock:b"))
                            .block())
                    .isFalse();

            await().atMost(App.PATIENCE).until(() -> oldCodeTakes(app, "lock:stock:a"));
            assertThatThrownBy(() -> stock.sell("a", () -> "sold")).isInstanceOf(LockTimeoutException.class);
        }
    }

    @Test
    void anApplicationOnRedissonsStarterSharesItsOldLocks() {
        String version = SpringBootVersion.getVersion().startsWith("3.") ? "V2" : "V4";
        Class<?> starter =
                ClassUtils.resolveClassName("org.redisson.spring.starter.RedissonAutoConfiguration" + version, null);
        try (App app = bridged("redisson").withAuto(starter).start()) {
            assertThat(app.bean(RedisConnectionFactory.class).getClass().getName())
                    .startsWith("org.redisson.");
            Stock stock = app.bean(Stock.class);
            RLock old = app.bean(RedissonClient.class).getLock("stock:redisson");
            assertThat(stock.<Boolean>sell("redisson", old::tryLock)).isFalse();

            old.lock();
            assertThatThrownBy(() -> stock.sell("redisson", () -> "sold")).isInstanceOf(LockTimeoutException.class);
        }
    }

    @Test
    void aCallersTransactionKeepsTheOldKeyAndDoesNotCommitWithoutIt() {
        var manager = new DataSourceTransactionManager(new DriverManagerDataSource("jdbc:h2:mem:"));
        try (App app = bridged("setnx").start()) {
            assertThatThrownBy(() -> new TransactionTemplate(manager).executeWithoutResult(status -> {
                        var lease = app.bean(Stock.class).sell("kept", CurrentLease::get);
                        assertThat(oldCodeTakes(app, "stock:kept")).isFalse();
                        app.bean(StringRedisTemplate.class).delete("stock:kept");
                        await().atMost(App.PATIENCE).until(() -> !lease.isValid());
                    }))
                    .isInstanceOf(LeaseLostException.class)
                    .hasMessageContaining("stock:kept");
        }
    }

    @Test
    void serializersAndTheThresholdApply() {
        try (App app = bridged("expires-at")
                .with(BRIDGE + "key-serializer", "JDK")
                .with(BRIDGE + "value-serializer", "jdk-long")
                .with(BRIDGE + "stale-after", "PT1H")
                .start()) {
            RedisTemplate<String, Long> old = new RedisTemplate<>();
            old.setConnectionFactory(app.bean(RedisConnectionFactory.class));
            old.afterPropertiesSet();
            long before = System.currentTimeMillis();

            Long expiresAt =
                    app.bean(Stock.class).sell("jdk", () -> old.opsForValue().get("stock:jdk"));

            assertThat(expiresAt - Duration.ofHours(1).toMillis()).isBetween(before, System.currentTimeMillis());
        }
    }

    @Test
    void onlyTheListedNamesAreBridgedUnderTheRegistryKey() {
        try (App app = bridged("spring-integration")
                .with(BRIDGE + "registry-key", "locks")
                .with(BRIDGE + "only", "orders:, stock:old")
                .start()) {
            Stock stock = app.bean(Stock.class);
            assertThat(stock.sell("old", () -> oldCodeTakes(app, "locks:stock:old")))
                    .isFalse();
            assertThat(stock.sell("new", () -> oldCodeTakes(app, "locks:stock:new")))
                    .isTrue();
        }
    }

    @Test
    void aBridgeThatIsTurnedOffTakesNoKeyAndNeedsNoDependency() {
        try (App app = withoutMigration(bridged("setnx"))
                .with(BRIDGE + "enabled", false)
                .start()) {
            assertThat(app.bean(Stock.class).sell("off", () -> oldCodeTakes(app, "stock:off")))
                    .isTrue();
        }
    }

    @Test
    void withoutTheDependencyTheStartFailsAndNamesIt() {
        assertStartFails(withoutMigration(bridged("setnx")), "Add the dependency io.latchkey:latchkey-migration");
    }

    @Test
    void aBridgeThatAnOwnClientWouldIgnoreStopsTheStart() {
        App app = App.of().with(BRIDGE + "format", "setnx");
        app.context.registerBean("own", Latchkey.class, app::rival);
        assertStartFails(app, "latchkey.bridge does not apply to the application's own Latchkey bean");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                  | bridge              | setnx        | Write latchkey.bridge.format=setnx
                  | bridge.keys         | lock:{name}  | latchkey.bridge.format is not set
                  | bridge.format       | ''           | latchkey.bridge.format is not set
                  | bridge.format       | zookeeper    | Use one of setnx
            setnx | bridge.keys         | lock:        | latchkey.bridge.keys: The key pattern
            setnx | bridge.keys         | lock:${name} | write {name}, without the $
            setnx | bridge.key          | lock:{name}  | latchkey.bridge.key] were left unbound
            setnx | bridge.stale-after  | 1000         | latchkey.bridge.stale-after: the value is '1000', which has no unit
            setnx | bridge.registry-key | locks        | latchkey.bridge.registry-key: Only the spring-integration
            """)
    void aMistakeStopsTheStartAndSaysWhy(String format, String property, String value, String message) {
        App app = App.of().with("latchkey." + property, value);
        assertStartFails(format == null ? app : app.with(BRIDGE + "format", format), message);
    }

    private static void assertStartFails(App app, String message) {
        try (app) {
            assertThatThrownBy(app::start).hasStackTraceContaining(message);
        }
    }

    private static App withoutMigration(App app) {
        return app.with(context -> context.setClassLoader(new ClassLoader(App.class.getClassLoader()) {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                if (name.startsWith("io.latchkey.migration.")) {
                    throw new ClassNotFoundException(name);
                }
                return super.loadClass(name, resolve);
            }
        }));
    }
}
