package io.latchkey.spring.internal.aop;

import io.latchkey.Latchkey;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.ApplicationListener;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.scheduling.TaskScheduler;

/**
 * Closes the client last. It is closed as beans are destroyed, which is after the web server has drained; but executors may
 * drain at that stage too, and nothing else tells Spring that they and the annotated beans need the client.
 */
record ShutdownOrder(ConfigurableListableBeanFactory beans, AnnotatedBeans annotated)
        implements ApplicationListener<ContextClosedEvent> {

    @Override
    public void onApplicationEvent(ContextClosedEvent event) {
        Set<String> users = new LinkedHashSet<>(namesOf(TaskScheduler.class));
        users.addAll(namesOf(Executor.class));
        users.addAll(annotated.beanNames());
        for (String client : namesOf(Latchkey.class)) {
            users.forEach(user -> beans.registerDependentBean(client, user));
        }
    }

    private List<String> namesOf(Class<?> type) {
        return List.of(beans.getBeanNamesForType(type, false, false));
    }
}
