package io.latchkey.faults;

import static io.latchkey.support.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.latchkey.Latchkey;
import io.latchkey.LatchkeyBuilder;
import io.latchkey.LeaseLostException;
import io.latchkey.testkit.RedisNode;
import io.latchkey.testkit.RedisTopology;
import io.latchkey.testkit.TestkitException;
import io.latchkey.testkit.TopologyBuilder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * Servers of its own, a holder of {@link #LOCK}, a rival that keeps trying for it, and any newcomers, which do the same.
 * All of them also take turns at {@link #PULSE}, which shows stalls and keeps tokens moving.
 *
 * <p>Whatever the test does, {@link #run} fails unless no two leases were valid at once, tokens rose, each holder was
 * told of a loss before the next grant, and every client gets the lock afterwards.
 */
final class Scenario implements AutoCloseable {
    static final Duration DEFAULT_LEASE = Duration.ofSeconds(10);
    /** For tests that wait for an expiry, or for a recovery to time out. */
    static final Duration SHORT_LEASE = Duration.ofSeconds(4);

    /** For tests in which a holder is cut off while a server and a newcomer start, and must keep its lock. */
    static final Duration OUTLASTS_A_RESTART = Duration.ofSeconds(6);
    /** A failure timeout under which a busy machine causes no failover of its own. */
    static final Duration NO_FALSE_ALARM = Duration.ofSeconds(5);

    static final String NAMESPACE = "default";
    static final String KEY = "latchkey:" + NAMESPACE + ":locks";
    static final String LOCK = "stock";
    static final String PULSE = "pulse";

    final RedisTopology redis;
    final History history = new History();
    final Party holder;
    final Party rival;

    private final Duration lease;
    private final UnaryOperator<LatchkeyBuilder> settings;
    private final List<String> seeds;
    private final List<Party> parties = new ArrayList<>();
    private final RedisNode endpoint;
    private RedisNode behindEndpoint;
    private Hold.Local hold;
    private long heldSince;

    Scenario(TopologyBuilder topology, Duration lease, UnaryOperator<LatchkeyBuilder> settings) {
        this.lease = lease;
        this.settings = settings;
        redis = topology.start();
        redis.initialize(NAMESPACE);
        preventSplitVotes();
        boolean isCluster = redis.primaries().size() > 1;
        seeds = isCluster ? redis.nodes().stream().map(RedisNode::uri).toList() : List.of(redis.uri());
        endpoint = redis.nodes().get(0);
        behindEndpoint = endpoint;
        holder = join("holder", unwired -> {});
        rival = join("rival", unwired -> {});
    }

    /** A split vote adds seconds to a failover at random. With a quorum out of reach, a Sentinel votes but never stands. */
    private void preventSplitVotes() {
        redis.sentinels().stream()
                .limit(2)
                .forEach(sentinel -> sentinel.call("SENTINEL", "SET", "mymaster", "quorum", "4"));
    }

    static void run(TopologyBuilder topology, Duration lease, Consumer<Scenario> test) {
        run(topology, lease, UnaryOperator.identity(), test);
    }

    static void run(
            TopologyBuilder topology,
            Duration lease,
            UnaryOperator<LatchkeyBuilder> settings,
            Consumer<Scenario> test) {
        try (Scenario scenario = new Scenario(topology, lease, settings)) {
            scenario.holder.client();
            scenario.rival.client();
            test.accept(scenario);
            scenario.finish();
        }
    }

    Party join(String label, Consumer<Wiring> wire) {
        Party party = new Party(label, redis, history);
        parties.add(party);
        party.wiring().to(endpoint).pointTo(behindEndpoint);
        wire.accept(party.wiring());
        LatchkeyBuilder builder = Latchkey.builder().lease(lease);
        seeds.forEach(builder::uri);
        party.connect(settings.apply(builder));
        party.keepTrying(PULSE);
        return party;
    }

    RedisNode primary() {
        return redis.primary(KEY);
    }

    RedisNode replica() {
        return redis.replicasOf(primary()).get(0);
    }

    /** Kills the primary, and waits for Sentinel or the Cluster to replace it. */
    void crashPrimary() {
        RedisNode old = primary();
        old.kill();
        redis.awaitNewPrimary(old);
    }

    /** Sends new connections for the first primary's address to another node, as when a DNS name moves. */
    void moveEndpoint(RedisNode node) {
        behindEndpoint = node;
        parties.forEach(party -> party.wiring().to(endpoint).pointTo(node));
    }

    /** The holder takes the lock, and the rival starts to try for it. */
    void hold() {
        hold = holder.acquire(LOCK);
        contend();
    }

    /** The rival starts to try for a lock that someone has just taken. */
    void contend() {
        heldSince = System.nanoTime();
        rival.keepTrying(LOCK);
    }

    /** Applies a fault, waits until locks work again, and returns the longest that the holder or the rival stalled. */
    Duration strike(Runnable fault) {
        long start = System.nanoTime();
        fault.run();
        // Until its next poll, a client may still be served by a primary that has been replaced.
        sleep(lease.dividedBy(5));
        awaitGrantsToAll(PULSE);
        return Collections.max(List.of(holder.longestGapSince(PULSE, start), rival.longestGapSince(PULSE, start)));
    }

    /** Applies a fault, after which a brand-new client reaches the primary before any member does. */
    void strikeWithNewcomerFirst(Runnable fault) {
        List<Party> members = List.copyOf(parties);
        members.forEach(this::cutOff);
        fault.run();
        newcomer();
        members.forEach(member -> member.wiring().restore());
        awaitGrantsToAll(PULSE);
    }

    Party newcomer() {
        return newcomer(unwired -> {});
    }

    /** Starts a client that tries for the lock, and returns once the primary has heard from it. */
    Party newcomer(Consumer<Wiring> wire) {
        RedisNode primary = primary();
        Party newcomer = join("newcomer-" + parties.size(), wire);
        newcomer.keepTrying(LOCK);
        await(() -> newcomer.recoveries() > 0 || isOnRoster(newcomer, primary));
        return newcomer;
    }

    static boolean isOnRoster(Party party, RedisNode node) {
        return String.valueOf(node.call("HSCAN", KEY, "0", "MATCH", "m:*", "COUNT", "1000000"))
                .contains(party.label());
    }

    void cutOff(Party party) {
        party.wiring().blackhole(redis.nodes());
    }

    /** Waits until someone other than the holder has been granted the lock. */
    void awaitTakeover() {
        await(() -> parties.stream().anyMatch(party -> party.wasGrantedSince(LOCK, heldSince)));
    }

    void awaitHolderTold() {
        await(hold::isKnownToBeOver);
        assertThat(hold.isValid()).isFalse();
    }

    void assertHolderKeptTheLock() {
        assertThat(hold.isValid()).as("the holder's lease is valid").isTrue();
    }

    void awaitGrantsToAll(String name) {
        long now = System.nanoTime();
        await(() -> parties.stream().allMatch(party -> party.wasGrantedSince(name, now)));
    }

    private void finish() {
        parties.forEach(party -> party.wiring().restore());
        awaitGrantsToAll(PULSE);
        if (hold != null && hold.isValid()) {
            // Whoever wrongly thinks the lock free has had the time to take it.
            awaitGrantsToAll(PULSE);
            hold.release();
        } else if (hold != null) {
            awaitHolderTold();
            assertThatThrownBy(hold::release).isInstanceOf(LeaseLostException.class);
        }
        holder.keepTrying(LOCK);
        awaitGrantsToAll(LOCK);
        assertThat(history.violations()).isEmpty();
    }

    /** Fails as soon as a promise is broken. */
    void await(Callable<Boolean> condition) {
        // Sentinel cuts the connections of a node whose role it changes, also one that is asking about it.
        eventually()
                .ignoreException(TestkitException.class)
                .pollInterval(Duration.ofMillis(20))
                .until(() -> !history.violations().isEmpty() || condition.call());
        assertThat(history.violations()).isEmpty();
    }

    static void sleep(Duration time) {
        new CompletableFuture<Boolean>()
                .completeOnTimeout(true, time.toNanos(), TimeUnit.NANOSECONDS)
                .join();
    }

    @Override
    public void close() {
        try (redis) {
            parties.forEach(Party::close);
        }
    }
}
