package io.latchkey.example.shop;

import io.latchkey.Latchkey;
import io.latchkey.spring.Locked;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** Ids that count from 1, such as INV-1 and INV-2, when more than one machine hands them out. */
@RestController
@RequestMapping("/ids/{series}")
class BusinessIds {
    private final Map<String, Long> localCounts = new ConcurrentHashMap<>();
    private final String machine;
    private final JdbcClient database;
    private final Latchkey latchkey;

    BusinessIds(@Value("${shop.machine}") String machine, JdbcClient database, Latchkey latchkey) {
        this.machine = machine;
        this.database = database;
        this.latchkey = latchkey;
    }

    /** Needs no coordination, but each machine needs a name, counts for itself, and starts again when it restarts. */
    @PostMapping("/machine-prefix")
    public String withMachinePrefix(@PathVariable String series) {
        return series + "-" + machine + "-" + localCounts.merge(series, 1L, Long::sum);
    }

    /** Has no gaps, but each waiter holds a database connection. */
    @PostMapping("/row-lock")
    @Transactional
    public String withRowLock(@PathVariable String series) {
        database.sql("insert into counters values (?, 0) on conflict do nothing")
                .param(series)
                .update();
        long number = database.sql("select last_number + 1 from counters where series = ? for update")
                .param(series)
                .query(Long.class)
                .single();
        database.sql("update counters set last_number = ? where series = ?")
                .params(number, series)
                .update();
        return series + "-" + number;
    }

    /** Callers do not queue. A number that is drawn and not used is a gap. */
    @PostMapping("/sequence")
    public String fromSequence(@PathVariable String series) {
        return series + "-" + latchkey.sequence(series).next();
    }

    /** Has no gaps, because the number is taken in the transaction that uses it. Waiters hold no connection. */
    @PostMapping("/gap-free")
    @Locked(name = "invoices", key = "#series", condition = Locking.IS_ON)
    @Transactional
    public String gapFree(@PathVariable String series) {
        long number = database.sql("select coalesce(max(number), 0) + 1 from invoices where series = ?")
                .param(series)
                .query(Long.class)
                .single();
        database.sql("insert into invoices values (?, ?)")
                .params(series, number)
                .update();
        return series + "-" + number;
    }

    @GetMapping("/gap-free")
    public List<Long> invoices(@PathVariable String series) {
        return database.sql("select number from invoices where series = ? order by number")
                .param(series)
                .query((row, index) -> row.getLong(1))
                .list();
    }
}
