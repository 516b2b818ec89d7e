package io.latchkey.spring.internal.aop;

import static java.util.Objects.requireNonNull;

import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.aopalliance.intercept.MethodInvocation;
import org.springframework.aop.Pointcut;
import org.springframework.aop.support.AopUtils;
import org.springframework.aop.support.annotation.AnnotationMatchingPointcut;
import org.springframework.core.MethodClassKey;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** The methods that carry one annotation, each parsed once. */
final class AnnotatedMethods<A extends Annotation> {
    private final Class<A> annotation;
    private final UnaryOperator<String> placeholders;
    private final Function<Declaration<A>, GuardedMethod> parser;
    private final Map<MethodClassKey, GuardedMethod> parsed = new ConcurrentHashMap<>();

    AnnotatedMethods(
            Class<A> annotation, UnaryOperator<String> placeholders, Function<Declaration<A>, GuardedMethod> parser) {
        this.annotation = annotation;
        this.placeholders = placeholders;
        this.parser = parser;
    }

    Pointcut pointcut() {
        return new AnnotationMatchingPointcut(null, annotation, true);
    }

    /** Parses the class's annotated methods, and returns whether it has any. */
    boolean scan(Class<?> beanClass) {
        if (!AnnotationUtils.isCandidateClass(beanClass, annotation)) {
            return false;
        }
        Method[] methods = ReflectionUtils.getUniqueDeclaredMethods(
                beanClass,
                ReflectionUtils.USER_DECLARED_METHODS.and(
                        method -> Declaration.find(method, annotation).isPresent()));
        for (Method method : methods) {
            get(method, beanClass);
        }
        return methods.length > 0;
    }

    GuardedMethod get(MethodInvocation invocation) {
        Object bean = requireNonNull(invocation.getThis());
        return get(invocation.getMethod(), ClassUtils.getUserClass(AopUtils.getTargetClass(bean)));
    }

    private GuardedMethod get(Method called, Class<?> beanClass) {
        return parsed.computeIfAbsent(new MethodClassKey(called, beanClass), key -> parse(called, beanClass));
    }

    private GuardedMethod parse(Method called, Class<?> beanClass) {
        Method specific = AopUtils.getMostSpecificMethod(called, beanClass);
        MergedAnnotation<A> merged = Declaration.find(specific, annotation);
        Declaration<A> declaration = merged.isPresent()
                ? new Declaration<>(beanClass, specific, merged, placeholders)
                : new Declaration<>(beanClass, called, Declaration.find(called, annotation), placeholders);
        try {
            declaration.ensureInterceptable();
            return parser.apply(declaration);
        } catch (IllegalArgumentException e) {
            throw new IllegalStateException(declaration + ": " + e.getMessage(), e.getCause());
        }
    }
}
