package io.latchkey.cli.common;

import io.latchkey.Admin;
import io.latchkey.LatchkeyBuilder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say which Redis and which namespace a command is about. */
public final class RedisOptions {
    @Option(
            names = "--redis",
            paramLabel = "URI",
            description = "redis://, rediss:// or redis-sentinel:// URI. Repeat it for more Cluster seeds."
                    + " Default: $LATCHKEY_REDIS, which keeps a password out of the process list.")
    private List<String> uris = new ArrayList<>();

    @Option(
            names = "--namespace",
            paramLabel = "NAMESPACE",
            description = "Default: $LATCHKEY_NAMESPACE, or else 'default'.")
    private String namespace = Target.variable("LATCHKEY_NAMESPACE").orElse("default");

    @Option(
            names = "--ca-file",
            paramLabel = "FILE",
            description = "PEM certificates to trust for TLS. Default: $LATCHKEY_CA_FILE, or else the JVM's.")
    private @Nullable Path caFile =
            Target.variable("LATCHKEY_CA_FILE").map(String::strip).map(Path::of).orElse(null);

    public Target target() {
        List<String> chosen =
                uris.isEmpty() ? Target.variable("LATCHKEY_REDIS").stream().toList() : uris;
        if (chosen.isEmpty()) {
            throw new Failure(Exit.USAGE, "No Redis is set. Give --redis redis://HOST:PORT, or set LATCHKEY_REDIS");
        }
        return new Target(chosen, caFile);
    }

    public String namespace() {
        return namespace.strip();
    }

    public Admin connectAdmin() {
        return builder().connectAdmin();
    }

    public LatchkeyBuilder builder() {
        return target().builder().namespace(namespace);
    }
}
