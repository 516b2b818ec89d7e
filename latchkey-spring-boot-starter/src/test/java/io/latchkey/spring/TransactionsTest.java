package io.latchkey.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.springframework.transaction.annotation.Propagation.REQUIRES_NEW;

import io.latchkey.Lease;
import io.latchkey.LeaseLostException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabaseBuilder;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabaseType;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionTemplate;

class TransactionsTest {
    private static final App app = App.of(Database.class, Service.class)
            .withAuto(App.BOOT_TRANSACTIONS)
            .start();
    private static final List<String> steps = watch(app);
    private final Service service = app.bean(Service.class);
    private final TransactionTemplate caller = app.bean(TransactionTemplate.class);
    private final JdbcTemplate jdbc = new JdbcTemplate(app.bean(DataSource.class));

    static class Database {
        @Bean
        DataSource dataSource() {
            return new EmbeddedDatabaseBuilder()
                    .setType(EmbeddedDatabaseType.H2)
                    .generateUniqueName(true)
                    .build();
        }

        @Bean
        JdbcTransactionManager transactionManager(DataSource dataSource) {
            new JdbcTemplate(dataSource).execute("create table sales (id int)");
            return new JdbcTransactionManager(dataSource);
        }
    }

    static class Service {
        @Locked(name = "row", waitTime = "0s")
        @Transactional
        public <T> T required(Supplier<T> work) {
            return work.get();
        }

        @Locked(name = "row", waitTime = "0s")
        @Transactional(propagation = REQUIRES_NEW)
        public <T> T separate(Supplier<T> work) {
            return work.get();
        }

        @Locked(name = "row", waitTime = "0s")
        public <T> T plain(Supplier<T> work) {
            return work.get();
        }

        @Locked(name = "row", maxHold = "1s")
        @Transactional
        public <T> T brief(Supplier<T> work) {
            return work.get();
        }

        @Locked(name = "row", maxHold = "1s")
        public <T> T briefAndPlain(Supplier<T> work) {
            return work.get();
        }
    }

    /** Notes whether the lock is held as each transaction begins and ends. */
    private static List<String> watch(App app) {
        List<String> steps = new ArrayList<>();
        JdbcTransactionManager manager = app.bean(JdbcTransactionManager.class);
        manager.addListener(new TransactionExecutionListener() {
            @Override
            public void beforeBegin(TransactionExecution transaction) {
                note("begin");
            }

            @Override
            public void beforeCommit(TransactionExecution transaction) {
                note("commit");
            }

            @Override
            public void beforeRollback(TransactionExecution transaction) {
                note("rollback");
            }

            private void note(String step) {
                steps.add(step + (app.isHeld("row") ? " held" : " free"));
            }
        });
        return steps;
    }

    @BeforeEach
    void reset() {
        steps.clear();
        jdbc.update("delete from sales");
    }

    @AfterAll
    static void close() {
        app.close();
    }

    private int sell() {
        return jdbc.update("insert into sales values (1)");
    }

    private int sellAndLoseTheLock() {
        sell();
        app.rivalTakes("row").close();
        return 1;
    }

    private void assertEndedWith(int sales) {
        assertThat(jdbc.queryForObject("select count(*) from sales", Integer.class))
                .isEqualTo(sales);
        assertThat(app.isHeld("row")).isFalse();
    }

    @Test
    void theLockEnclosesTheMethodsOwnTransaction() {
        service.required(this::sell);
        assertThat(steps).containsExactly("begin held", "commit held");
        assertEndedWith(1);
    }

    @EnableTransactionManagement(order = 0, proxyTargetClass = true)
    static class EarlyTransactions {}

    @Test
    void alsoWhenTransactionsAreGivenAnEarlyOrder() {
        try (App early =
                App.of(Database.class, Service.class, EarlyTransactions.class).start()) {
            List<String> seen = watch(early);
            early.bean(Service.class).required(() -> 1);
            assertThat(seen).containsExactly("begin held", "commit held");
        }
    }

    @Test
    void theLockLastsUntilTheCallersCommit() {
        caller.executeWithoutResult(status -> service.required(this::sell));
        caller.executeWithoutResult(status -> service.plain(this::sell));
        assertThat(steps).containsExactly("begin free", "commit held", "begin free", "commit held");
        assertEndedWith(2);
    }

    @Test
    void theLockLastsUntilTheCallersRollback() {
        assertThatThrownBy(() -> caller.execute(status -> service.plain(() -> {
                    sell();
                    throw new ArithmeticException();
                })))
                .isInstanceOf(ArithmeticException.class);
        assertThat(steps).containsExactly("begin free", "rollback held");
        assertEndedWith(0);
    }

    @Test
    void laterCallsInTheTransactionShareItsHold() {
        Supplier<Long> token = () -> CurrentLease.get().token();
        List<Long> tokens = caller.execute(status -> List.of(
                service.required(token),
                service.plain(token),
                service.separate(token),
                app.latchkey().lock("row").call(Duration.ZERO, Lease::token)));
        assertThat(tokens).containsOnly(tokens.get(0));
        assertThat(steps).containsExactly("begin free", "begin held", "commit held", "commit held");
        assertEndedWith(0);
    }

    @Test
    void aMethodWithATransactionOfItsOwnDoesNotWaitForTheCallers() {
        caller.executeWithoutResult(status -> service.separate(this::sell));
        assertThat(steps).containsExactly("begin free", "begin held", "commit held", "commit free");
        assertEndedWith(1);
    }

    @Test
    void aLostLeaseRollsBackTheMethodsTransaction() {
        assertThatThrownBy(() -> service.brief(this::sellAndLoseTheLock)).isInstanceOf(LeaseLostException.class);
        assertEndedWith(0);
    }

    @Test
    void aLostLeaseRollsBackATransactionBegunInsideTheMethod() {
        assertThatThrownBy(() -> service.briefAndPlain(() -> caller.execute(status -> sellAndLoseTheLock())))
                .isInstanceOf(LeaseLostException.class);
        assertEndedWith(0);
    }

    @Test
    void aLeaseLostAfterTheMethodRollsBackTheCallersTransaction() {
        assertThatThrownBy(() -> caller.execute(status -> service.brief(() -> 0) + sellAndLoseTheLock()))
                .isInstanceOf(LeaseLostException.class);
        assertEndedWith(0);
        assertThat(service.required(this::sell)).isOne();
    }
}
