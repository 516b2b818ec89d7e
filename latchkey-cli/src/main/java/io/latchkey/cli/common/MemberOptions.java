package io.latchkey.cli.common;

import io.latchkey.LatchkeyBuilder;
import picocli.CommandLine.Option;

/** The options of a command that joins the roster. */
public final class MemberOptions {
    @Option(names = "--label", paramLabel = "TEXT", description = "How list and members name this client.")
    private String label = "latchkey-cli";

    @Option(
            names = "--strict",
            description = "Wait a whole lease if Redis is empty. Give it if the namespace's other clients are strict.")
    private boolean strict;

    @Option(
            names = "--blind-to-failover",
            description = "Accept a Redis that denies INFO in scripts. A failover can then give two holders.")
    private boolean blindToFailover;

    public LatchkeyBuilder applyTo(LatchkeyBuilder builder) {
        return builder.label(label).strict(strict).blindToFailover(blindToFailover);
    }
}
