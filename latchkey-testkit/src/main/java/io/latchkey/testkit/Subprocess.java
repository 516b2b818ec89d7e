package io.latchkey.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** A process that takes signals and cannot outlive this JVM. */
final class Subprocess {
    /** Holds the command back until the reaper knows its process id. */
    private static final List<String> GATE = List.of("/bin/sh", "-c", "read -r go && exec \"$@\"", "sh");

    private static final Pattern STOPPED = Pattern.compile("(?m)^State:\\s+[TtZ]");

    private final Process process;
    private volatile boolean frozen;

    Subprocess(ProcessBuilder builder, List<String> prefix, Map<String, String> environment) {
        List<String> command = new ArrayList<>(GATE);
        command.addAll(prefix);
        // Through env, so that a preloaded library reaches the program alone and not the gate or the prefix.
        command.add("env");
        environment.forEach((name, value) -> command.add(name + "=" + value));
        command.addAll(builder.command());
        Reaper reaper = Reaper.get();
        process = Blocking.get("start a process", builder.command(command)::start);
        reaper.watch(process);
        send("go");
    }

    /** Runs a short command to its end, and gives its output, or fails with it. */
    static String run(String... command) {
        return Blocking.get("run " + command[0], () -> {
            Process process =
                    new ProcessBuilder(command).redirectErrorStream(true).start();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            if (process.waitFor() != 0) {
                throw new TestkitException(command[0] + " failed: " + output.strip());
            }
            return output;
        });
    }

    Process process() {
        return process;
    }

    synchronized void send(String line) {
        Blocking.run("write to process " + process.pid(), () -> {
            process.getOutputStream().write((line + "\n").getBytes(UTF_8));
            process.getOutputStream().flush();
        });
    }

    boolean isFrozen() {
        return frozen && process.isAlive();
    }

    void freeze() {
        signal("STOP");
        frozen = true;
        awaitStop();
    }

    // On Linux, a process runs on after the signal until one of its threads has been scheduled to take it.
    private void awaitStop() {
        Path status = Path.of("/proc", Long.toString(process.pid()), "status");
        Blocking.until(
                "process " + process.pid() + " has stopped",
                () -> !frozen
                        || !Files.exists(status)
                        || STOPPED.matcher(Blocking.get("read " + status, () -> Files.readString(status)))
                                .find());
    }

    void thaw() {
        if (isFrozen()) {
            signal("CONT");
            frozen = false;
        }
    }

    /** Signals go through the handle, because {@link Process#destroy} would discard unread output. */
    void terminate() {
        process.toHandle().destroy();
    }

    /** Not interruptible, so that an interrupted test still cleans up. */
    void kill() {
        process.toHandle().destroyForcibly();
        process.onExit().join();
    }

    private void signal(String name) {
        if (!process.isAlive()) {
            throw new TestkitException("Process " + process.pid() + " has already ended");
        }
        run("/bin/sh", "-c", "kill -" + name + " " + process.pid());
    }
}
