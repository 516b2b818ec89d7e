package io.latchkey.cli.admin;

import io.latchkey.Admin;
import io.latchkey.cli.common.Exit;
import io.latchkey.cli.common.RedisOptions;
import io.latchkey.cli.common.Report;
import io.latchkey.cli.common.Settings;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "init",
        header = "Create a namespace, or change its lease or partition count.",
        description = "Stop the namespace's clients first. A change is refused while one is running, but on an empty"
                + " Redis they cannot be seen. Giving the present settings changes nothing.")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public final class InitCommand implements Callable<Integer> {
    private record Result(String namespace, long leaseMillis, int partitions, boolean created, boolean changed) {}

    @Option(names = "--lease", paramLabel = "DURATION", description = "From 1s to 1h. Default: as it is, or 10s.")
    private @Nullable Duration lease;

    @Option(names = "--partitions", paramLabel = "COUNT", description = "From 1 to 64. Default: as it is, or 1.")
    private @Nullable Integer partitions;

    @Option(
            names = {"-y", "--yes"},
            description = "Do not ask before changing the partition count.")
    private boolean yes;

    @Mixin
    private RedisOptions redis;

    @Mixin
    private Report report;

    @Override
    public Integer call() throws IOException {
        List<Admin.Partition> stored;
        try (Admin admin = redis.connectAdmin()) {
            stored = admin.partitions();
        }
        Settings old = Settings.of(stored);
        Settings wanted =
                new Settings(lease == null ? old.lease() : lease, partitions == null ? old.partitions() : partitions);
        try (Admin admin = wanted.applyTo(redis.builder()).connectAdmin()) {
            if (!yes && !stored.isEmpty() && wanted.partitions() != old.partitions()) {
                report.confirm(
                        List.of(
                                "Another partition count forgets latches, resized semaphores' sizes and jobs' last starts."),
                        "Change it from " + old.partitions() + " to " + wanted.partitions() + "?");
            }
            boolean changed = admin.configure();
            report.print(
                    new Result(
                            redis.namespace(),
                            wanted.lease().toMillis(),
                            wanted.partitions(),
                            stored.isEmpty(),
                            changed),
                    List.of(sentence(stored.isEmpty(), changed, wanted)));
            return Exit.OK.code();
        }
    }

    private String sentence(boolean created, boolean changed, Settings settings) {
        String subject = "Namespace '" + redis.namespace() + "' ";
        if (created) {
            return subject + "is ready, with " + settings.describe() + ".";
        }
        return changed
                ? subject + "now has " + settings.describe() + ". Its first client will wait for a lease."
                : subject + "already has " + settings.describe() + ".";
    }
}
