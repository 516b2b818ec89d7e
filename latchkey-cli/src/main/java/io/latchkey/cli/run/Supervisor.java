package io.latchkey.cli.run;

import io.latchkey.Lease;
import io.latchkey.cli.common.Exit;
import io.latchkey.cli.common.Failure;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.jline.utils.Signals;
import org.jspecify.annotations.Nullable;

/** Runs one command for as long as a lease is valid. */
final class Supervisor {
    private static final List<String> ENDING_SIGNALS = List.of("HUP", "INT", "TERM");
    private static final List<Integer> CODES_OF_ENDING_SIGNALS = List.of(129, 130, 143);

    private final Lease lease;
    private final Duration grace;
    private @Nullable ProcessTree tree;
    private volatile boolean askedToEnd;

    /** @param notice for how long after a loss nobody else gets the lock */
    Supervisor(Lease lease, Duration notice) {
        this.lease = lease;
        // The rest of it is for the KILL to land.
        grace = notice.multipliedBy(2).dividedBy(5);
    }

    /** Returns the command's exit code. From here on, signals go to the command and do not end this JVM. */
    int run(List<String> command) throws IOException, InterruptedException {
        try (Warden warden = new Warden()) {
            ProcessTree started = start(command, warden);
            boolean endedByItself = false;
            try {
                int exitCode = started.await();
                // A terminal's signal can end the command before it reaches this JVM.
                endedByItself = !askedToEnd && !CODES_OF_ENDING_SIGNALS.contains(exitCode) && lease.isValid();
                return exitCode;
            } finally {
                // A shell that a signal ends leaves its children at work.
                if (!endedByItself) {
                    started.end(grace);
                }
            }
        }
    }

    // A signal or a loss that comes during the start waits for it, and then finds the tree.
    private synchronized ProcessTree start(List<String> command, Warden warden) {
        ENDING_SIGNALS.forEach(signal -> Signals.register(signal, () -> forward(signal)));
        Signals.register("USR1", () -> forward("USR1"));
        lease.onLost(this::endTree);
        lease.ensureValid();
        ProcessBuilder builder = new ProcessBuilder(command).inheritIO();
        builder.environment().put("LATCHKEY_TOKEN", Long.toString(lease.token()));
        try {
            tree = new ProcessTree(builder.start(), warden);
            return tree;
        } catch (IOException e) {
            String message = String.valueOf(e.getMessage());
            boolean missing = message.matches("(?s).*error(=|: )2\\b.*");
            throw new Failure(missing ? Exit.NOT_FOUND : Exit.NOT_EXECUTABLE, message);
        }
    }

    private synchronized void forward(String signal) {
        if (ENDING_SIGNALS.contains(signal)) {
            askedToEnd = true;
        }
        if (tree != null) {
            tree.forward(signal);
        }
    }

    private synchronized void endTree() {
        if (tree != null) {
            tree.end(grace);
        }
    }
}
