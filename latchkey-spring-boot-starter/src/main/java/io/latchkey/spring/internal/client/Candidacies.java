package io.latchkey.spring.internal.client;

import io.latchkey.Election.Candidacy;
import io.latchkey.Latchkey;
import io.latchkey.spring.LeaderDeposedEvent;
import io.latchkey.spring.LeaderElectedEvent;
import java.util.List;
import java.util.Set;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.context.SmartLifecycle;

/** Stands in elections. It starts last and stops first, so a leader has the whole application at its service. */
final class Candidacies implements SmartLifecycle {
    private final Latchkey latchkey;
    private final Set<String> elections;
    private final ApplicationEventPublisher events;
    private volatile List<Candidacy> standing = List.of();

    Candidacies(Latchkey latchkey, Set<String> elections, ApplicationEventPublisher events) {
        this.latchkey = latchkey;
        this.elections = elections;
        this.events = events;
    }

    @Override
    public void start() {
        standing = elections.stream().map(String::strip).map(this::stand).toList();
    }

    private Candidacy stand(String election) {
        return latchkey.election(election)
                .stand(
                        token -> events.publishEvent(new LeaderElectedEvent(election, token)),
                        () -> events.publishEvent(new LeaderDeposedEvent(election)));
    }

    @Override
    public void stop() {
        standing.forEach(Candidacy::close);
        standing = List.of();
    }

    @Override
    public boolean isRunning() {
        return !standing.isEmpty();
    }
}
