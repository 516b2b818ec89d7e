package io.latchkey.spring.internal.aop;

import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.springframework.transaction.NoTransactionException;
import org.springframework.transaction.reactive.TransactionSynchronization;
import org.springframework.transaction.reactive.TransactionSynchronizationManager;
import reactor.core.publisher.Mono;

/** Keeps holds until their subscriber's transaction ends, and stops a commit if one was lost. */
final class ReactiveTransactions {
    /** A resource, because those stay in sight while a transaction is suspended. */
    private record Holds(Queue<Hold> kept) {}

    private ReactiveTransactions() {}

    private static Mono<TransactionSynchronizationManager> current() {
        return TransactionSynchronizationManager.forCurrentTransaction().onErrorComplete(NoTransactionException.class);
    }

    /** What the subscriber's transactions keep. */
    static Mono<List<Hold>> holds() {
        return current()
                .map(transaction -> List.copyOf(holdsOf(transaction).kept))
                .defaultIfEmpty(List.of());
    }

    private static synchronized Holds holdsOf(TransactionSynchronizationManager transaction) {
        if (transaction.getResource(Holds.class) instanceof Holds holds) {
            return holds;
        }
        Holds holds = new Holds(new ConcurrentLinkedQueue<>());
        transaction.bindResource(Holds.class, holds);
        return holds;
    }

    /** Has the subscriber's transaction, if there is one, keep every hold that the subscriber is in. */
    static Mono<Void> keepHolds() {
        return Mono.deferContextual(context -> current()
                .filter(transaction -> transaction.isActualTransactionActive() && transaction.isSynchronizationActive())
                .doOnNext(transaction -> ReactiveCall.holdsIn(context).forEach(hold -> keep(hold, transaction)))
                .then());
    }

    // Spring's record of a transaction is not thread-safe, and calls within one are granted on several threads.
    private static synchronized void keep(Hold entered, TransactionSynchronizationManager transaction) {
        Hold hold = entered.share();
        if (hold == null) {
            return;
        }
        try {
            Holds holds = holdsOf(transaction);
            transaction.registerSynchronization(new Kept(hold, holds));
            holds.kept.add(hold);
        } catch (RuntimeException transactionHasEnded) {
            hold.release();
            throw transactionHasEnded;
        }
    }

    private record Kept(Hold hold, Holds holds) implements TransactionSynchronization {
        @Override
        public Mono<Void> beforeCommit(boolean readOnly) {
            return Mono.fromRunnable(hold::ensureValid);
        }

        @Override
        public Mono<Void> afterCompletion(int status) {
            holds.kept.remove(hold);
            return Mono.fromFuture(hold::release, true).onErrorComplete();
        }
    }
}
