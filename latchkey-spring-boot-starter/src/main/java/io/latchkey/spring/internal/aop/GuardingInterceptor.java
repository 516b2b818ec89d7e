package io.latchkey.spring.internal.aop;

import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;

/** Takes and releases the lock. It runs outside the method's transaction. */
record GuardingInterceptor(AnnotatedMethods<?> methods, Collaborators collaborators) implements MethodInterceptor {

    @Override
    public @Nullable Object invoke(MethodInvocation invocation) throws Throwable {
        GuardedMethod method = methods.get(invocation);
        Gate gate = method.gate(collaborators.latchkey(), invocation.getArguments());
        if (gate == null) {
            return invocation.proceed();
        }
        return method.shape().isReactive()
                ? new ReactiveCall(method, gate, (ProxyMethodInvocation) invocation, collaborators).publisher()
                : new BlockingCall(method, gate, invocation, collaborators.observation(method)).run();
    }
}
