package io.latchkey.spring.internal.aop;

import static org.springframework.core.annotation.MergedAnnotations.SearchStrategy.TYPE_HIERARCHY;

import io.latchkey.spring.internal.Durations;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.util.ClassUtils;

/** An annotation on a method of a bean. */
record Declaration<A extends Annotation>(
        Class<?> beanClass, Method method, MergedAnnotation<A> merged, UnaryOperator<String> placeholders) {

    static <A extends Annotation> MergedAnnotation<A> find(Method method, Class<A> type) {
        return MergedAnnotations.from(method, TYPE_HIERARCHY).get(type);
    }

    A annotation() {
        return merged.synthesize();
    }

    /** An attribute as it is meant: with placeholders filled in, and without surrounding spaces. */
    String text(String attribute) {
        return placeholders.apply(attribute).strip();
    }

    String requiredName(String attribute) {
        String name = text(attribute);
        if (name.isEmpty()) {
            throw new IllegalArgumentException("the name is empty");
        }
        return name;
    }

    /** A positive duration, or null if the attribute is not set. */
    @Nullable
    Duration limit(String setting, String attribute) {
        String text = text(attribute);
        return text.isEmpty() ? null : Durations.parsePositive(setting, text);
    }

    /** The method, and then the one that carries the annotation, which may be an interface's. */
    List<Method> methods() {
        return merged.getSource() instanceof Method annotated ? List.of(method, annotated) : List.of(method);
    }

    void ensureInterceptable() {
        int unreachable = method.getModifiers() & (Modifier.PRIVATE | Modifier.STATIC | Modifier.FINAL);
        if (unreachable != 0) {
            throw new IllegalArgumentException("the method is " + Modifier.toString(unreachable)
                    + ", so no proxy can lock it. Make it an instance method that can be overridden");
        }
    }

    @Override
    public String toString() {
        return "@" + merged.getType().getSimpleName() + " method "
                + ClassUtils.getQualifiedMethodName(method, beanClass);
    }
}
