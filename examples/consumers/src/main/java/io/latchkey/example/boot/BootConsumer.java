package io.latchkey.example.boot;

import io.latchkey.Latchkey;
import io.latchkey.spring.CurrentLease;
import io.latchkey.spring.Locked;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.stereotype.Service;

/** Calls a locked method once, on the Redis that {@code spring.data.redis.*} names. */
@SpringBootApplication
public class BootConsumer {
    public static void main(String[] arguments) {
        try (ConfigurableApplicationContext application = SpringApplication.run(BootConsumer.class, arguments)) {
            System.out.println(application.getBean(Stock.class).sell("42"));
        }
    }

    @Service
    static class Stock {
        private final Latchkey latchkey;

        Stock(Latchkey latchkey) {
            this.latchkey = latchkey;
        }

        @Locked(name = "stock", key = "#sku", waitTime = "3s")
        public String sell(String sku) {
            return "Order " + latchkey.sequence("order").next() + " under token "
                    + CurrentLease.get().token();
        }
    }
}
