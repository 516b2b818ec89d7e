package io.latchkey.example.shop;

import io.latchkey.testkit.ChildJvm;
import io.latchkey.testkit.RedisTopology;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Two instances of the shop, each in its own JVM, with their database and a Redis under Sentinel. */
final class Deployment implements AutoCloseable {
    final Database database = Database.start();
    final RedisTopology redis = RedisTopology.sentinel().start();
    final List<String> urls;
    final List<ChildJvm> instances;

    Deployment() throws IOException, SQLException {
        redis.initialize("shop");
        instances = Stream.of("A", "B").map(this::start).toList();
        urls = instances.stream().map(Deployment::awaitUrl).toList();
    }

    private ChildJvm start(String machine) {
        String sentinels = redis.sentinels().stream()
                .map(sentinel -> sentinel.host() + ":" + sentinel.port())
                .collect(Collectors.joining(","));
        return ChildJvm.of(ShopApplication.class)
                .environment("SPRING_DATASOURCE_PASSWORD", database.password())
                .args(
                        "--shop.machine=" + machine,
                        "--server.port=0",
                        "--spring.data.redis.sentinel.master=mymaster",
                        "--spring.data.redis.sentinel.nodes=" + sentinels,
                        "--spring.datasource.url=" + database.url(),
                        "--spring.datasource.username=" + Database.USER)
                .start();
    }

    private static String awaitUrl(ChildJvm instance) {
        String line = instance.awaitLine(ShopApplication.READY, Duration.ofMinutes(3));
        return "http://127.0.0.1:" + line.substring(line.lastIndexOf(' ') + 1);
    }

    @Override
    public void close() throws IOException {
        instances.forEach(ChildJvm::close);
        redis.close();
        database.close();
    }

    /** What {@code scripts/shop} runs. */
    public static void main(String[] args) throws Exception {
        try (Deployment shop = new Deployment()) {
            System.out.printf("""
                    Database:  %s
                    Redis:     %s
                    Instances: %3$s and %4$s

                    In another terminal, let 100 buyers at 20 phones:

                      curl -X POST '%3$s/products/phone?stock=20'
                      curl -Z --no-progress-meter -X POST '{%3$s,%4$s}/products/phone/orders?buyer=[1-50]' >/dev/null
                      curl %3$s/products/phone

                    Then turn the locks off, and try another product:

                      curl -X PUT '{%3$s,%4$s}/locking?on=false'

                    Press Enter to stop.
                    """, shop.database, shop.redis.uri(), shop.urls.get(0), shop.urls.get(1));
            if (System.in.read() < 0) {
                // There is no terminal, so a signal ends it.
                Thread.currentThread().join();
            }
        }
    }
}
