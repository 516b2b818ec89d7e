package io.latchkey.cli.admin;

import io.latchkey.Admin;
import io.latchkey.cli.common.Table;
import io.latchkey.cli.common.Text;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** A name with its holders, the longest first, and its queue. The components are the fields of its JSON. */
record Name(String kind, String name, int size, List<Holder> holders, List<Waiter> queue) {
    record Holder(
            Client client, String thread, long token, boolean shared, int count, long heldMillis, boolean revoked) {}

    record Waiter(Client client, boolean shared, int count, long waitedMillis) {}

    static Name of(Admin.Status status, Overview overview) {
        List<Holder> holders = status.holders().stream()
                .map(holder -> new Holder(
                        Client.of(holder.member()),
                        holder.thread(),
                        holder.token(),
                        holder.shared(),
                        holder.count(),
                        overview.millisSince(holder.since(), holder.member()),
                        holder.revoked()))
                .sorted(Comparator.comparingLong(Holder::heldMillis).reversed())
                .toList();
        List<Waiter> queue = status.queue().stream()
                .map(waiting -> new Waiter(
                        Client.of(waiting.member()),
                        waiting.shared(),
                        waiting.count(),
                        overview.millisSince(waiting.since(), waiting.member())))
                .toList();
        return new Name(status.kind().name().toLowerCase(Locale.ROOT), status.name(), status.size(), holders, queue);
    }

    static Table table(List<Name> names) {
        Table table = new Table("NAME", "KIND", "HELD", "WAITING", "HOLDER");
        for (Name each : names) {
            String held = each.holders.isEmpty() ? "-" : time(each.heldMillis());
            table.row(each.name, each.use(), held, each.waiting(), each.holderSummary());
        }
        return table;
    }

    long heldMillis() {
        return holders.isEmpty() ? 0 : holders.get(0).heldMillis();
    }

    int waiting() {
        return queue.stream().mapToInt(Waiter::count).sum();
    }

    String title() {
        return kind + " '" + Text.printable(name) + "'";
    }

    List<String> details() {
        if (holders.isEmpty() && queue.isEmpty()) {
            return List.of("Nobody holds or waits for the " + title() + ".");
        }
        Table table = new Table("STATE", "CLIENT", "FOR", "MODE", "HEARD", "TOKEN", "THREAD");
        for (Holder holder : holders) {
            table.row(
                    holder.revoked() ? "revoked" : "holds",
                    holder.client().describe(),
                    time(holder.heldMillis()),
                    mode(holder.shared(), holder.count()),
                    time(holder.client().silentMillis()) + " ago",
                    holder.token(),
                    holder.thread());
        }
        for (Waiter waiter : queue) {
            table.row(
                    "waits",
                    waiter.client().describe(),
                    time(waiter.waitedMillis()),
                    mode(waiter.shared(), waiter.count()),
                    time(waiter.client().silentMillis()) + " ago",
                    "",
                    "");
        }
        List<String> lines = new ArrayList<>(List.of(Text.printable(name) + " (" + use() + ")"));
        lines.addAll(table.lines());
        return lines;
    }

    private String use() {
        int held = holders.stream().mapToInt(Holder::count).sum();
        if (kind.equals("semaphore")) {
            return kind + " " + held + "/" + size;
        }
        return holders.stream().anyMatch(Holder::shared) ? "shared x" + held : kind;
    }

    private String holderSummary() {
        if (holders.isEmpty()) {
            return "-";
        }
        Holder longest = holders.get(0);
        return longest.client().describe()
                + (longest.revoked() ? " (revoked)" : "")
                + (holders.size() > 1 ? " and " + (holders.size() - 1) + " more" : "");
    }

    private static String mode(boolean shared, int count) {
        return (shared ? "shared" : "exclusive") + (count > 1 ? " x" + count : "");
    }

    private static String time(long millis) {
        return Text.of(Duration.ofMillis(millis));
    }
}
