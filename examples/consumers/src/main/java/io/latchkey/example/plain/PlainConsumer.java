package io.latchkey.example.plain;

import io.latchkey.Latchkey;
import io.latchkey.Lease;
import java.time.Duration;

/** Takes a lock and a number on the Redis whose URI is the argument. */
public final class PlainConsumer {
    private PlainConsumer() {}

    public static void main(String[] arguments) {
        try (Latchkey latchkey = Latchkey.connect(arguments[0]);
                Lease lease = latchkey.lock("stock:42").acquire(Duration.ofSeconds(3))) {
            System.out.println("Order " + latchkey.sequence("order").next() + " under token " + lease.token());
        }
    }
}
