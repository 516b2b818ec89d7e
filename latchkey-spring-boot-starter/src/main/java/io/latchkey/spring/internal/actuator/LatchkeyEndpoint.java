package io.latchkey.spring.internal.actuator;

import io.latchkey.Admin;
import io.latchkey.Kind;
import java.util.List;
import java.util.Objects;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.lang.Nullable;

/** Who holds each name and who waits for it. The records are the endpoint's JSON, so their components are released. */
@Endpoint(id = "latchkey")
public final class LatchkeyEndpoint {
    private final Admin admin;

    LatchkeyEndpoint(Admin admin) {
        this.admin = admin;
    }

    // Boot 3 takes a parameter for optional by Spring's annotation, and not by JSpecify's.
    @ReadOperation
    public Page names(@Nullable String prefix, @Nullable String cursor) {
        Admin.Page page = admin.list(Objects.requireNonNullElse(prefix, ""), cursor);
        return new Page(
                page.names().stream().map(Name::of).toList(), page.next().orElse(null));
    }

    public record Page(List<Name> names, @Nullable String next) implements OperationResponseBody {}

    public record Name(Kind kind, String name, int size, List<Holder> holders, List<Waiting> queue) {
        static Name of(Admin.Status status) {
            return new Name(
                    status.kind(),
                    status.name(),
                    status.size(),
                    status.holders().stream().map(Holder::of).toList(),
                    status.queue().stream().map(Waiting::of).toList());
        }
    }

    public record Holder(Client client, String thread, String since, long token, boolean shared, int count) {
        static Holder of(Admin.Holder holder) {
            return new Holder(
                    Client.of(holder.member()),
                    holder.thread(),
                    holder.since().toString(),
                    holder.token(),
                    holder.shared(),
                    holder.count());
        }
    }

    public record Waiting(Client client, String since, boolean shared, int count) {
        static Waiting of(Admin.Waiting waiting) {
            return new Waiting(
                    Client.of(waiting.member()), waiting.since().toString(), waiting.shared(), waiting.count());
        }
    }

    public record Client(String label, String host, long pid) {
        static Client of(Admin.Member member) {
            return new Client(member.label(), member.host(), member.pid());
        }
    }
}
