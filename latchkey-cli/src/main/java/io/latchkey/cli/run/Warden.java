package io.latchkey.cli.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.lang.ProcessBuilder.Redirect;
import java.util.Collection;
import java.util.List;

/** A shell that does what a JVM cannot: send any signal, and act after the JVM has been killed. */
final class Warden implements AutoCloseable {
    private final Process shell;

    Warden() throws IOException {
        try (InputStream script = requireNonNull(Warden.class.getResourceAsStream("warden.sh"))) {
            shell = new ProcessBuilder("/bin/sh", "-c", new String(script.readAllBytes(), UTF_8), "latchkey-warden")
                    .redirectError(Redirect.DISCARD)
                    .start();
        }
    }

    /** Names the processes to kill if this JVM dies. */
    void watch(Collection<ProcessHandle> processes) {
        order("WATCH", processes);
    }

    /** Returns once the signal has been sent. */
    void signal(String name, Collection<ProcessHandle> processes) {
        order(name, processes);
    }

    private synchronized void order(String verb, Collection<ProcessHandle> processes) {
        String line = processes.stream().map(process -> " " + process.pid()).collect(joining("", verb, "\n"));
        try {
            shell.getOutputStream().write(line.getBytes(UTF_8));
            shell.getOutputStream().flush();
            shell.getInputStream().read();
        } catch (IOException ignored) {
            // Someone killed the shell. TERM and KILL, on which exclusion rests, do not go through it.
        }
    }

    @Override
    public void close() {
        watch(List.of());
        shell.destroyForcibly();
    }
}
