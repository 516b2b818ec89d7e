package io.latchkey.example.shop;

import io.latchkey.spring.Locked;
import javax.sql.DataSource;
import org.springframework.boot.CommandLineRunner;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;
import org.springframework.stereotype.Component;

/** Creates the tables. Instances start together, and PostgreSQL's {@code if not exists} fails in a race. */
@Component
class Tables implements CommandLineRunner {
    private final DataSource database;

    Tables(DataSource database) {
        this.database = database;
    }

    @Override
    @Locked(name = "tables", waitTime = "1m")
    public void run(String... args) {
        new ResourceDatabasePopulator(new ClassPathResource("tables.sql")).execute(database);
    }
}
