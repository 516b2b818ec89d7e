package io.latchkey.spring.internal.aop;

import io.latchkey.Latchkey;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.util.function.SingletonSupplier;

/** The beans that interceptors use. Advisors are made before all others, so these are looked up later. */
final class Collaborators implements SmartInitializingSingleton {
    static final Observation.Event ACQUIRED = Observation.Event.of("acquired");

    private final SingletonSupplier<Latchkey> latchkey;
    private final SingletonSupplier<ObservationRegistry> observations;

    Collaborators(ConfigurableListableBeanFactory beans) {
        latchkey = SingletonSupplier.of(() -> beans.getBean(Latchkey.class));
        observations = SingletonSupplier.of(
                () -> beans.getBeanProvider(ObservationRegistry.class).getIfUnique(() -> ObservationRegistry.NOOP));
    }

    // No bean can be looked up once the context is closing, and methods are still called then.
    @Override
    public void afterSingletonsInstantiated() {
        latchkey.obtain();
        observations.obtain();
    }

    Latchkey latchkey() {
        return latchkey.obtain();
    }

    /** One that spans the wait and the work. It is not started. */
    Observation observation(GuardedMethod method) {
        return Observation.createNotStarted("latchkey.locked", observations.obtain())
                .contextualName("locked " + method.name())
                .lowCardinalityKeyValue("name", method.name());
    }
}
