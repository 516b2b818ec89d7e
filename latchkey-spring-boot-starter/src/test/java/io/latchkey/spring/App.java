package io.latchkey.spring;

import io.latchkey.Latchkey;
import io.latchkey.Lease;
import io.latchkey.Lockable;
import io.latchkey.testkit.RedisTopology;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration;
import org.springframework.boot.autoconfigure.ssl.SslAutoConfiguration;
import org.springframework.boot.autoconfigure.task.TaskSchedulingAutoConfiguration;
import org.springframework.boot.context.annotation.Configurations;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.util.ClassUtils;

/** An application in a namespace of its own, and a rival client that looks at its locks from outside. */
final class App implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofSeconds(30);
    static final RedisTopology REDIS = RedisTopology.standalone().start();
    static final Class<?> BOOT_REDIS = either(
            "autoconfigure.data.redis.RedisAutoConfiguration", "data.redis.autoconfigure.DataRedisAutoConfiguration");
    static final Class<?> BOOT_TRANSACTIONS = either(
            "autoconfigure.transaction.TransactionAutoConfiguration",
            "transaction.autoconfigure.TransactionAutoConfiguration");

    final AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();
    final String namespace = UUID.randomUUID().toString();
    private final Map<String, Object> properties = new HashMap<>();
    private final List<Class<?>> autoConfigurations = new ArrayList<>(List.of(
            LatchkeyAutoConfiguration.class,
            AopAutoConfiguration.class,
            SslAutoConfiguration.class,
            TaskSchedulingAutoConfiguration.class));
    private Latchkey rival;

    private App() {
        properties.put("latchkey.namespace", namespace);
    }

    /** One on the shared server, with these beans. */
    static App of(Class<?>... beans) {
        App app = unconnected().with("spring.data.redis.url", REDIS.uri());
        REDIS.initialize(app.namespace);
        Arrays.stream(beans).forEach(app.context::register);
        return app;
    }

    static App unconnected() {
        return new App();
    }

    /** The class that has the first name in Boot 3, or the second in Boot 4. */
    static Class<?> either(String boot3, String boot4) {
        String old = "org.springframework.boot." + boot3;
        return ClassUtils.resolveClassName(
                ClassUtils.isPresent(old, null) ? old : "org.springframework.boot." + boot4, null);
    }

    App with(String property, Object value) {
        properties.put(property, value);
        return this;
    }

    App withAuto(Class<?>... more) {
        autoConfigurations.addAll(List.of(more));
        return this;
    }

    App with(Consumer<AnnotationConfigApplicationContext> change) {
        change.accept(context);
        return this;
    }

    App start() {
        context.getEnvironment().getPropertySources().addFirst(new MapPropertySource("test", properties));
        ConfigurationPropertySources.attach(context.getEnvironment());
        context.register(Configurations.getClasses(AutoConfigurations.of(autoConfigurations.toArray(Class<?>[]::new))));
        context.refresh();
        return this;
    }

    <T> T bean(Class<T> type) {
        return context.getBean(type);
    }

    Latchkey latchkey() {
        return bean(Latchkey.class);
    }

    synchronized Latchkey rival() {
        if (rival == null) {
            rival = Latchkey.builder()
                    .uri(REDIS.uri())
                    .namespace(namespace)
                    .lease(DurationStyle.detectAndParse((String) properties.getOrDefault("latchkey.lease", "10s")))
                    .connect();
        }
        return rival;
    }

    Lease rivalTakes(String name) {
        return rival().lock(name).acquire(PATIENCE);
    }

    boolean isHeld(String name) {
        return isBusy(rival().lock(name));
    }

    static boolean isBusy(Lockable lockable) {
        Optional<Lease> lease = lockable.tryAcquire();
        lease.ifPresent(Lease::close);
        return lease.isEmpty();
    }

    @Override
    public void close() {
        context.close();
        if (rival != null) {
            rival.close();
        }
    }
}
