package io.latchkey.spring.internal.aop;

import java.lang.reflect.Method;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.aop.support.StaticMethodMatcherPointcutAdvisor;
import org.springframework.transaction.annotation.AnnotationTransactionAttributeSource;
import org.springframework.transaction.interceptor.TransactionAttributeSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Ties holds to the reactive transactions that a locked method's chain begins. A commit goes on after its subscriber has
 * cancelled, so the lock must outlast the subscription.
 */
final class DeeperTransactions extends StaticMethodMatcherPointcutAdvisor {
    private static final long serialVersionUID = 1;

    private final transient TransactionAttributeSource transactional = new AnnotationTransactionAttributeSource(false);

    DeeperTransactions() {
        super((MethodInterceptor) DeeperTransactions::keepHolds);
    }

    @Override
    public boolean matches(Method method, Class<?> target) {
        return Publisher.class.isAssignableFrom(method.getReturnType())
                && transactional.getTransactionAttribute(method, target) != null;
    }

    private static @Nullable Object keepHolds(MethodInvocation invocation) throws Throwable {
        Object work = invocation.proceed();
        if (work instanceof Mono<?> mono) {
            return ReactiveTransactions.keepHolds().then(mono);
        }
        return work instanceof Flux<?> flux ? ReactiveTransactions.keepHolds().thenMany(flux) : work;
    }
}
