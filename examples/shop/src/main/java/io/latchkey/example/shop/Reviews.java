package io.latchkey.example.shop;

import io.latchkey.spring.Locked;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Each score changes two rows of statistics, the item's and the reviewer's, so it locks both. */
@RestController
class Reviews {
    record Statistics(int scores, int total) {}

    private final JdbcClient database;

    Reviews(JdbcClient database) {
        this.database = database;
    }

    /** A reviewer's first score for an item stands, so the request is safe to repeat. */
    @PutMapping("/items/{item}/scores/{reviewer}")
    @Locked(name = "statistics", key = "{'item:' + #item, 'reviewer:' + #reviewer}", condition = Locking.IS_ON)
    @Transactional
    public void score(@PathVariable String item, @PathVariable String reviewer, @RequestParam int score) {
        int added = database.sql("insert into scores values (?, ?, ?) on conflict do nothing")
                .params(item, reviewer, score)
                .update();
        if (added == 1) {
            add("item:" + item, score);
            add("reviewer:" + reviewer, score);
        }
    }

    private void add(String subject, int score) {
        Statistics before = statistics(subject);
        if (before.scores == 0) {
            database.sql("insert into statistics values (?, 0, 0) on conflict do nothing")
                    .param(subject)
                    .update();
        }
        database.sql("update statistics set scores = ?, total = ? where subject = ?")
                .params(before.scores + 1, before.total + score, subject)
                .update();
    }

    @GetMapping("/statistics/{subject}")
    public Statistics statistics(@PathVariable String subject) {
        return database.sql("select scores, total from statistics where subject = ?")
                .param(subject)
                .query(Statistics.class)
                .optional()
                .orElse(new Statistics(0, 0));
    }
}
