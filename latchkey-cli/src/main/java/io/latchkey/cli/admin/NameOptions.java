package io.latchkey.cli.admin;

import io.latchkey.Admin;
import io.latchkey.Kind;
import io.latchkey.cli.common.Exit;
import io.latchkey.cli.common.Failure;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Which name a command is about. */
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class NameOptions {
    @Parameters(paramLabel = "NAME", description = "The name, exactly as the application gives it.")
    String name;

    @Option(
            names = "--kind",
            paramLabel = "KIND",
            description = "lock, semaphore, election, job or machine. Default: whichever has this name in use.")
    private @Nullable Kind kind;

    Admin.Status find(Admin admin) {
        if (kind != null) {
            return admin.show(kind, name);
        }
        List<Admin.Status> inUse = Stream.of(Kind.values())
                .map(each -> admin.show(each, name))
                .filter(status -> !status.holders().isEmpty() || !status.queue().isEmpty())
                .toList();
        if (inUse.size() > 1) {
            String kinds = inUse.stream()
                    .map(status -> "--kind " + status.kind().name().toLowerCase(Locale.ROOT))
                    .collect(Collectors.joining(" or "));
            throw new Failure(Exit.USAGE, "Several kinds have that name in use. Give " + kinds);
        }
        return inUse.isEmpty() ? admin.show(Kind.LOCK, name) : inUse.get(0);
    }
}
