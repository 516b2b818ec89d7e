package io.latchkey.cli.demo;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.latchkey.cli.common.Exit;
import io.latchkey.cli.common.Failure;
import io.latchkey.cli.demo.Event.Action;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** What happened in one round. Thread-safe. */
final class Journal {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    final Instant start = Instant.now();
    private final List<Event> events = new ArrayList<>();

    synchronized Event add(Event event) {
        events.add(event);
        notifyAll();
        return event;
    }

    /** In order of time. */
    synchronized List<Event> all(Action action) {
        return events.stream()
                .filter(event -> event.is(action))
                .sorted(Comparator.comparing(Event::at))
                .toList();
    }

    Optional<Event> first(Action action) {
        return all(action).stream().findFirst();
    }

    /** Blocks until there is such an event. Fails if a seller does. */
    synchronized Event await(Action action, Predicate<Event> condition) throws InterruptedException {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (true) {
            Optional<Event> found = all(action).stream().filter(condition).findFirst();
            if (found.isPresent()) {
                return found.get();
            }
            if (first(Action.FAILED).isPresent()) {
                throw new Failure(Exit.NO, "The sale stopped, because a seller failed");
            }
            if (deadline - System.nanoTime() <= 0) {
                throw new Failure(Exit.NO, "The sale stalled for a minute, waiting for " + action);
            }
            NANOSECONDS.timedWait(this, deadline - System.nanoTime());
        }
    }

    double secondsTo(Instant moment) {
        return Duration.between(start, moment).toNanos() / 1e9;
    }
}
