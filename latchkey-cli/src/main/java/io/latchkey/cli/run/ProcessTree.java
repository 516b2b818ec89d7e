package io.latchkey.cli.run;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/** A command and its descendants. One that has been seen stays known when its parent ends. Thread-safe. */
final class ProcessTree {
    private static final long SURVEY_MILLIS = 200;
    private static final long POLL_NANOS = MILLISECONDS.toNanos(5);
    private static final int MOST_SWEEPS = 10;

    private final Process command;
    private final Warden warden;
    private final Set<ProcessHandle> known = new LinkedHashSet<>();

    ProcessTree(Process command, Warden warden) {
        this.command = command;
        this.warden = warden;
        known.add(command.toHandle());
        warden.watch(known);
    }

    /** Blocks until the command itself has ended, and returns its exit code. */
    int await() throws InterruptedException {
        while (!command.waitFor(SURVEY_MILLIS, MILLISECONDS)) {
            survey();
        }
        return command.exitValue();
    }

    synchronized void forward(String signal) {
        survey();
        if (command.isAlive()) {
            warden.signal(signal, List.of(command.toHandle()));
        }
    }

    /** Sends TERM to every process, and KILL to those that outlast the grace. */
    synchronized void end(Duration grace) {
        long deadline = System.nanoTime() + grace.toNanos();
        try {
            freeze();
            known.forEach(ProcessHandle::destroy);
            warden.signal("CONT", known);
            // No surveys here: a slow one would make the KILL late.
            while (known.stream().anyMatch(ProcessHandle::isAlive) && deadline - System.nanoTime() > 0) {
                LockSupport.parkNanos(POLL_NANOS);
            }
            freeze();
        } finally {
            known.forEach(ProcessHandle::destroyForcibly);
        }
    }

    // Otherwise a child born between the survey and its parent's death would escape.
    private void freeze() {
        known.removeIf(process -> !process.isAlive());
        int sweeps = 0;
        do {
            warden.signal("STOP", known);
        } while (survey() && ++sweeps < MOST_SWEEPS);
    }

    /** Returns whether it found a new process. */
    private synchronized boolean survey() {
        known.removeIf(process -> !process.isAlive());
        List<ProcessHandle> descendants = known.stream()
                .filter(process -> process.parent().filter(known::contains).isEmpty())
                .flatMap(ProcessHandle::descendants)
                .toList();
        boolean grew = known.addAll(descendants);
        warden.watch(known);
        return grew;
    }
}
