package io.latchkey.cli.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.latchkey.Latchkey;
import io.latchkey.LatchkeyBuilder;
import io.latchkey.LatchkeyListener;
import io.latchkey.Lease;
import io.latchkey.LeaseLostException;
import io.latchkey.cli.common.Failure;
import io.latchkey.cli.common.Retry;
import io.latchkey.cli.demo.Event.Action;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/**
 * One seller's JVM. It writes {@link Event}s, and reads the orders {@code synchronized}, {@code latchkey CUE...} and
 * {@code resume TOKEN}.
 */
final class Seller implements LatchkeyListener {
    static final long STOCK = 200;
    static final Duration LEASE = Duration.ofSeconds(5);
    static final long STILL_VALID = 1;

    private static final int THREADS = 2;
    private static final Duration PAYMENT = Duration.ofMillis(20);
    private static final Duration WAIT = Duration.ofMinutes(1);

    private final int number;
    private final Map<Long, CountDownLatch> resumptions = new ConcurrentHashMap<>();

    private Seller(int number) {
        this.number = number;
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        Seller seller = new Seller(Integer.parseInt(args[0]));
        Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> seller.fail(thrown));
        seller.serve(Venue.fromEnvironment());
    }

    private void serve(Venue venue) throws IOException, InterruptedException {
        LatchkeyBuilder builder = venue.lock()
                .builder()
                .namespace(venue.namespace())
                .lease(LEASE)
                .label("seller " + number)
                .listener(this);
        // Four JVMs that start at once on a small machine can be too slow for a first attempt.
        long deadline = System.nanoTime() + WAIT.toNanos();
        try (Latchkey latchkey = Retry.untilAvailable(deadline, builder::connect);
                Stock stock = new Stock(venue)) {
            say(Action.READY, 0, 0);
            BufferedReader orders = new BufferedReader(new InputStreamReader(System.in, UTF_8));
            for (String order = orders.readLine(); order != null; order = orders.readLine()) {
                String[] words = order.split(" ", -1);
                List<Long> numbers = Stream.of(words).skip(1).map(Long::valueOf).toList();
                switch (words[0]) {
                    case "synchronized" -> sellOut(() -> sellSynchronized(stock));
                    case "latchkey" -> sellOut(() -> sellLocked(latchkey, stock, numbers));
                    default -> resumption(numbers.get(0)).countDown();
                }
            }
        }
    }

    /** Keeps this JVM's threads apart, and knows nothing of the other three. Returns false once sold out. */
    private synchronized boolean sellSynchronized(Stock stock) throws InterruptedException {
        long left = stock.readPlain();
        if (left <= 0) {
            return false;
        }
        Thread.sleep(PAYMENT.toMillis());
        stock.writePlain(left - 1);
        say(Action.SOLD, 0, left);
        return true;
    }

    private boolean sellLocked(Latchkey latchkey, Stock stock, List<Long> cues) throws InterruptedException {
        try (Lease lease = latchkey.lock("stock").acquire(WAIT)) {
            say(Action.GRANTED, lease.token(), 0);
            boolean more = sellFenced(stock, lease.token(), cues);
            say(Action.RELEASED, lease.token(), lease.isValid() ? STILL_VALID : 0);
            return more;
        } catch (LeaseLostException e) {
            // The store has already decided, by the token, whether that sale counts.
            return true;
        }
    }

    private boolean sellFenced(Stock stock, long token, List<Long> cues) throws InterruptedException {
        long left = stock.readFenced(token);
        if (left <= 0) {
            return false;
        }
        if (cues.contains(left)) {
            say(Action.PAUSED, token, left);
            resumption(token).await();
        }
        Thread.sleep(PAYMENT.toMillis());
        say(stock.writeFenced(left - 1, token) ? Action.SOLD : Action.REFUSED, token, left);
        return true;
    }

    private CountDownLatch resumption(long token) {
        return resumptions.computeIfAbsent(token, any -> new CountDownLatch(1));
    }

    private void sellOut(Callable<Boolean> sellOne) {
        AtomicInteger selling = new AtomicInteger(THREADS);
        Runnable clerk = () -> {
            try {
                boolean more = true;
                while (more) {
                    more = sellOne.call();
                }
            } catch (Exception e) {
                fail(e);
                return;
            }
            if (selling.decrementAndGet() == 0) {
                say(Action.DONE, 0, 0);
            }
        };
        for (int i = 0; i < THREADS; i++) {
            new Thread(clerk, "clerk-" + i).start();
        }
    }

    @Override
    public void recoveryStarted(int partition) {
        say(Action.RECOVERY_STARTED, 0, 0);
    }

    @Override
    public void recoveryEnded(int partition, Duration took) {
        say(Action.RECOVERY_ENDED, 0, 0);
    }

    private void fail(Throwable thrown) {
        System.err.println("seller " + number + ": " + Failure.of(thrown).line());
        say(Action.FAILED, 0, 0);
    }

    private void say(Action action, long token, long value) {
        System.out.println(Event.now(action, number, token, value).line());
    }
}
