package io.latchkey.internal.engine;

import io.latchkey.LeaseLostException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** One caller's hold on one name. It ends once, by release or by loss. */
public final class Grant {
    private static final String OVER_MAXIMUM = "it was held for its maximum hold";

    final LocalQueue queue;
    final Attempt attempt;
    final long grantedAt;
    private final Partition partition;
    private final Member member;
    private final Claim claim;
    private final long token;

    private volatile boolean isHeld = true;
    private volatile @Nullable String lossReason;
    private volatile boolean isAnnounced;
    private volatile long maximumHold = Long.MAX_VALUE;
    private volatile @Nullable Future<?> maximumHoldTimer;
    private boolean isReleased;
    private List<Runnable> lossListeners = List.of();

    Grant(Partition partition, LocalQueue queue, Claim claim, Attempt attempt, long token) {
        this.partition = partition;
        this.member = partition.member();
        this.queue = queue;
        this.claim = claim;
        this.attempt = attempt;
        this.token = token;
        this.grantedAt = partition.context.now();
    }

    public Claim claim() {
        return claim;
    }

    public long token() {
        return token;
    }

    /** Once false, never true again. */
    public boolean isValid() {
        if (isHeld && isOverdue()) {
            // A renewal may be racing with this; the guard decides, once.
            partition.guard.run(this::loseIfOverdue);
        }
        return isHeld;
    }

    private boolean isOverdue() {
        long now = partition.context.now();
        return now - member.validUntil() >= 0 || now - grantedAt >= maximumHold;
    }

    private void loseIfOverdue() {
        partition.lapseIfOverdue();
        if (partition.context.now() - grantedAt >= maximumHold) {
            markLost(OVER_MAXIMUM);
        }
    }

    /** The error for a grant that is no longer valid. */
    public LeaseLostException loss() {
        String reason = lossReason;
        return new LeaseLostException(
                "The lease on " + claim + (reason == null ? " is already closed" : " was lost: " + reason));
    }

    /** Marks the moment at which the user gets it: listeners hear of it from here on, and its maximum hold starts. */
    public void announce(long askedAt, long maximumHoldNanos) {
        Context context = partition.context;
        isAnnounced = true;
        long now = context.now();
        context.events()
                .tell(listener -> listener.acquired(claim.kind(), claim.name(), Duration.ofNanos(now - askedAt)));
        if (maximumHoldNanos > 0) {
            maximumHold = now - grantedAt + maximumHoldNanos;
            maximumHoldTimer = context.threads().after(maximumHoldNanos, () -> lose(OVER_MAXIMUM));
        }
    }

    /** Runs the listener on a notice thread when the grant is lost, or at once if it was. Never after a release. */
    public void onLost(Runnable listener) {
        partition.guard.run(() -> {
            loseIfOverdue();
            if (isHeld) {
                lossListeners = lossListeners.isEmpty() ? new ArrayList<>() : lossListeners;
                lossListeners.add(listener);
            } else if (lossReason != null) {
                partition.guard.defer(() -> partition.context.threads().notice(listener));
            }
        });
    }

    /** Ends the grant against its holder's will. The reason finishes the sentence "The lease was lost: ". */
    public void lose(String reason) {
        partition.guard.run(() -> markLost(reason));
    }

    void markLost(String reason) {
        if (!isHeld) {
            return;
        }
        lossReason = reason;
        end();
        if (isAnnounced) {
            Duration held = heldFor();
            partition.context.events().tell(listener -> listener.lost(claim.kind(), claim.name(), held));
        }
        List<Runnable> listeners = lossListeners;
        if (listeners.isEmpty()) {
            queue.letGo(this);
        } else {
            partition.guard.defer(() -> tellThenLetGo(listeners));
        }
    }

    // The holder hears of the loss before anyone else can be granted, unless its listeners outlast the margin.
    private void tellThenLetGo(List<Runnable> listeners) {
        Context context = partition.context;
        Runnable letGo = () -> partition.guard.run(() -> queue.letGo(this));
        Future<?> limit = context.threads().after(context.timing().margin(), letGo);
        context.threads().notice(() -> {
            listeners.forEach(Threads::runLogging);
            limit.cancel(false);
            letGo.run();
        });
    }

    /**
     * Completes once the next caller could get the name, or Redis is found unreachable. Fails with the loss if the grant
     * was lost first. A second release does nothing.
     */
    public CompletableFuture<@Nullable Void> release() {
        CompletableFuture<@Nullable Void> done = new CompletableFuture<>();
        partition.guard.run(() -> {
            loseIfOverdue();
            boolean isRepeat = isReleased;
            isReleased = true;
            if (isRepeat) {
                partition.guard.defer(() -> done.complete(null));
            } else if (isHeld) {
                end();
                if (isAnnounced) {
                    Duration held = heldFor();
                    partition.context.events().tell(listener -> listener.released(claim.kind(), claim.name(), held));
                }
                queue.release(this, done);
            } else {
                queue.letGo(this);
                partition.guard.defer(() -> done.completeExceptionally(loss()));
            }
        });
        return done;
    }

    /** A read grant beside this exclusive one, under the same token, with no round trip. */
    public Grant share(Attempt reader) {
        Grant[] shared = new Grant[1];
        partition.guard.run(() -> {
            loseIfOverdue();
            if (!isHeld) {
                throw loss();
            }
            shared[0] = queue.hold(Claim.read(claim.name()), reader, token);
        });
        return shared[0];
    }

    public boolean belongsTo(Context client) {
        return partition.context.equals(client);
    }

    boolean isHeld() {
        return isHeld;
    }

    private Duration heldFor() {
        return Duration.ofNanos(partition.context.now() - grantedAt);
    }

    private void end() {
        isHeld = false;
        Future<?> timer = maximumHoldTimer;
        if (timer != null) {
            timer.cancel(false);
        }
    }
}
