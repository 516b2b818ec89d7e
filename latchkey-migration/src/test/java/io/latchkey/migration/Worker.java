package io.latchkey.migration;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.latchkey.Latchkey;
import io.latchkey.LatchkeyBuilder;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import org.springframework.data.redis.core.ValueOperations;

/**
 * A JVM that is deployed again and again, and adds to the counter {@code NAME:count} by read and write under the lock
 * {@code NAME}. It answers {@code start ROLE LIBRARY URI NAME}, {@code count} and {@code stop} with {@code did N}, its
 * increments since the last start. Any failure ends it.
 */
final class Worker {
    enum Role {
        OLD,
        BRIDGED,
        NEW
    }

    private static final int THREADS = 2;

    private final Map<String, OldClient> oldClients = new HashMap<>();
    private final ExecutorService pool = Executors.newFixedThreadPool(THREADS);
    private final List<Future<?>> loops = new ArrayList<>();
    private final AtomicLong done = new AtomicLong();
    private volatile boolean isStopping;
    private Latchkey latchkey;

    public static void main(String[] args) throws Exception {
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {
            failure.printStackTrace();
            Runtime.getRuntime().halt(1);
        });
        Worker worker = new Worker();
        BufferedReader orders = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String order = orders.readLine(); order != null; order = orders.readLine()) {
            worker.obey(order.split(" ", -1));
            System.out.println("did " + worker.done);
        }
    }

    private void obey(String[] words) throws Exception {
        switch (words[0]) {
            case "start" -> start(Role.valueOf(words[1]), OldLibrary.valueOf(words[2]), words[3], words[4]);
            case "stop" -> stop();
            default -> {
                for (Future<?> loop : loops) {
                    if (loop.isDone()) {
                        loop.get();
                    }
                }
            }
        }
    }

    private void start(Role role, OldLibrary library, String uri, String name) {
        OldClient old = oldClients.computeIfAbsent(uri, OldClient::new);
        done.set(0);
        isStopping = false;
        if (role != Role.OLD) {
            LatchkeyBuilder builder = Latchkey.builder().uri(uri);
            latchkey = (role == Role.BRIDGED ? builder.bridge(library.bridge()) : builder).connect();
        }
        for (int i = 0; i < THREADS; i++) {
            OldLock lock = role == Role.OLD
                    ? old.lock(library, name)
                    : OldLock.of(latchkey.lock(name).asLock());
            loops.add(pool.submit(() -> count(lock, old.strings.opsForValue(), name + ":count")));
        }
    }

    private long count(OldLock lock, ValueOperations<String, String> values, String counter)
            throws InterruptedException {
        while (!isStopping) {
            if (lock.tryLock(Duration.ofSeconds(20))) {
                long before = Long.parseLong(values.get(counter));
                Thread.sleep(2);
                values.set(counter, Long.toString(before + 1));
                done.incrementAndGet();
                lock.unlock();
                // The old locks have no queue, so a thread that never rests starves even their own other users.
                Thread.sleep(8);
            }
        }
        return done.get();
    }

    private void stop() throws Exception {
        isStopping = true;
        for (Future<?> loop : loops) {
            loop.get();
        }
        loops.clear();
        if (latchkey != null) {
            latchkey.close();
            latchkey = null;
        }
    }
}
