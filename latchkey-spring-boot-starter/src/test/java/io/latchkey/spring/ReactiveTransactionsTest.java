package io.latchkey.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.latchkey.LeaseLostException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.reactive.AbstractReactiveTransactionManager;
import org.springframework.transaction.reactive.GenericReactiveTransaction;
import org.springframework.transaction.reactive.TransactionSynchronizationManager;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;

class ReactiveTransactionsTest {
    private static final App app = App.of(Manager.class, Service.class, Store.class)
            .withAuto(App.BOOT_TRANSACTIONS)
            .start();
    private final Service service = app.bean(Service.class);
    private final Manager manager = app.bean(Manager.class);
    private final TransactionalOperator caller = TransactionalOperator.create(manager);

    /** Has no database: it notes whether the lock is held at each step, and changes threads as a driver would. */
    static class Manager extends AbstractReactiveTransactionManager {
        final List<String> steps = new CopyOnWriteArrayList<>();
        volatile Mono<Void> commitTime = Mono.empty();

        @Override
        protected Object doGetTransaction(TransactionSynchronizationManager transactions) {
            return transactions.isActualTransactionActive();
        }

        @Override
        protected boolean isExistingTransaction(Object transaction) {
            return (Boolean) transaction;
        }

        @Override
        protected Mono<Void> doBegin(TransactionSynchronizationManager all, Object one, TransactionDefinition what) {
            return note("begin");
        }

        @Override
        protected Mono<Void> doCommit(TransactionSynchronizationManager all, GenericReactiveTransaction one) {
            return commitTime.then(note("commit"));
        }

        @Override
        protected Mono<Void> doRollback(TransactionSynchronizationManager all, GenericReactiveTransaction one) {
            return note("rollback");
        }

        private Mono<Void> note(String step) {
            return Mono.<Void>fromRunnable(() -> steps.add(step + (app.isHeld("row") ? " held" : " free")))
                    .subscribeOn(Schedulers.boundedElastic());
        }
    }

    static class Service {
        @Locked(name = "row", waitTime = "0s")
        @Transactional
        public Mono<Long> token() {
            return Mono.just(CurrentLease.get().token());
        }

        @Locked(name = "row", maxHold = "1s")
        @Transactional
        public Mono<String> brief(Mono<String> work) {
            return work;
        }

        @Locked(name = "row")
        public Mono<String> around(Mono<String> work) {
            return work;
        }
    }

    static class Store {
        @Transactional
        public Mono<String> save() {
            return Mono.just("saved");
        }
    }

    @BeforeEach
    void reset() {
        manager.steps.clear();
        manager.commitTime = Mono.empty();
    }

    @AfterAll
    static void close() {
        app.close();
    }

    @Test
    void theLockEnclosesTheMethodsOwnTransaction() {
        assertThat(service.token().block()).isPositive();
        assertThat(manager.steps).containsExactly("begin held", "commit held");
        assertThat(app.isHeld("row")).isFalse();
    }

    @Test
    void theCallersTransactionKeepsTheLockForLaterCalls() {
        List<Long> tokens = caller.transactional(
                        Flux.concat(service.token(), service.token()).collectList())
                .block();
        assertThat(tokens).hasSize(2).containsOnly(tokens.get(0));
        assertThat(manager.steps).containsExactly("begin free", "commit held");
        assertThat(app.isHeld("row")).isFalse();
    }

    @Test
    void cancellingDuringTheCommitDoesNotReleaseBeforeItEnds() {
        Sinks.Empty<Void> commit = Sinks.empty();
        manager.commitTime = commit.asMono();
        var subscription = service.token().subscribe();
        await().atMost(App.PATIENCE).until(() -> commit.currentSubscriberCount() == 1);
        subscription.dispose();
        commit.tryEmitEmpty();
        app.rivalTakes("row").close();
        assertThat(manager.steps).containsExactly("begin held", "commit held");
    }

    @Test
    void cancellingDuringADeeperCommitDoesNotReleaseBeforeItEnds() {
        Sinks.Empty<Void> commit = Sinks.empty();
        manager.commitTime = commit.asMono();
        var subscription = service.around(app.bean(Store.class).save()).subscribe();
        await().atMost(App.PATIENCE).until(() -> commit.currentSubscriberCount() == 1);
        subscription.dispose();
        await().during(Duration.ofMillis(300)).atMost(App.PATIENCE).until(() -> app.isHeld("row"));
        commit.tryEmitEmpty();
        app.rivalTakes("row").close();
        assertThat(manager.steps).containsExactly("begin held", "commit held");
    }

    @Test
    void aLeaseLostAfterTheMethodRollsBackTheCallersTransaction() {
        Mono<Void> loseTheLock =
                Mono.<Void>fromRunnable(() -> app.rivalTakes("row").close()).subscribeOn(Schedulers.boundedElastic());
        assertThatThrownBy(caller.transactional(service.brief(Mono.just("")).then(loseTheLock))::block)
                .satisfies(failure -> assertThat(NestedExceptionUtils.getMostSpecificCause(failure))
                        .isInstanceOf(LeaseLostException.class));
        assertThat(manager.steps).containsExactly("begin free", "rollback free");
    }

    @Test
    void aLostLeaseRollsBackTheMethodsTransaction() {
        assertThatThrownBy(service.brief(Mono.never())::block).isInstanceOf(LeaseLostException.class);
        await().atMost(App.PATIENCE).until(() -> manager.steps.size() == 2);
        assertThat(manager.steps.get(1)).startsWith("rollback");
    }
}
