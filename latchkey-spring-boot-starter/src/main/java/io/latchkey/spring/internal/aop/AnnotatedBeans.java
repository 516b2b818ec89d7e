package io.latchkey.spring.internal.aop;

import io.latchkey.spring.Locked;
import io.latchkey.spring.LockedJob;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.expression.BeanFactoryResolver;
import org.springframework.core.env.Environment;
import org.springframework.expression.spel.support.StandardEvaluationContext;
import org.springframework.expression.spel.support.StandardTypeLocator;
import org.springframework.util.ClassUtils;

/** Checks each bean's annotations as it is created, so that a mistake stops the start. */
public final class AnnotatedBeans implements BeanPostProcessor {
    final AnnotatedMethods<Locked> locks;
    final AnnotatedMethods<LockedJob> jobs;
    private final Set<String> beanNames = ConcurrentHashMap.newKeySet();
    private final Set<String> lockNames = ConcurrentHashMap.newKeySet();

    AnnotatedBeans(ConfigurableListableBeanFactory beans, Environment environment) {
        StandardEvaluationContext spel = new StandardEvaluationContext();
        spel.setBeanResolver(new BeanFactoryResolver(beans));
        spel.setTypeLocator(new StandardTypeLocator(beans.getBeanClassLoader()));
        UnaryOperator<String> placeholders = environment::resolveRequiredPlaceholders;
        locks = new AnnotatedMethods<>(Locked.class, placeholders, found -> declare(new LockedMethod(found, spel)));
        jobs = new AnnotatedMethods<>(LockedJob.class, placeholders, found -> declare(JobMethod.of(found)));
    }

    private GuardedMethod declare(GuardedMethod method) {
        lockNames.add(method.name());
        return method;
    }

    @Override
    public Object postProcessBeforeInitialization(Object bean, String beanName) {
        Class<?> beanClass = ClassUtils.getUserClass(AopUtils.getTargetClass(bean));
        boolean hasLocks = locks.scan(beanClass);
        boolean hasJobs = jobs.scan(beanClass);
        if (hasLocks || hasJobs) {
            beanNames.add(beanName);
        }
        return bean;
    }

    /** Whether an annotation has this as its name. */
    public boolean declares(String lockName) {
        return lockNames.contains(lockName);
    }

    Set<String> beanNames() {
        return beanNames;
    }
}
