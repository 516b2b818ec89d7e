package io.latchkey.cli.demo;

import io.latchkey.cli.demo.Event.Action;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Draws a round as SVG: a lane for each server and seller, the stock below, and the story's numbers above. */
final class Chart {
    private static final int WIDTH = 1120;
    private static final int LEFT = 96;
    private static final int RIGHT = WIDTH - 12;
    private static final int TOP = 44;
    private static final int LANE = 34;
    private static final int BAR = 22;
    private static final int STOCK_HEIGHT = 84;
    private static final int MARK_SPACING = 23;
    private static final double LETTER_WIDTH = 6.4;

    private final StringBuilder svg = new StringBuilder();
    private final Journal journal;
    private final Instant end;
    private final int serverLanes;
    private final int bottom;

    private Chart(Journal journal) {
        this.journal = journal;
        List<Event> done = journal.all(Action.DONE);
        end = done.get(done.size() - 1).at();
        serverLanes = journal.first(Action.PRIMARY_KILLED).isPresent() ? 2 : 0;
        bottom = top(serverLanes + Sellers.COUNT) + 14 + STOCK_HEIGHT;
    }

    static String draw(Journal journal, List<Event> marks) {
        Chart chart = new Chart(journal);
        chart.axis();
        chart.marks(marks);
        chart.servers();
        chart.sellers();
        chart.stock();
        return "<svg viewBox='0 0 " + WIDTH + " " + (chart.bottom + 26)
                + "' role='img' aria-label='Who held the lock, over time'>\n" + chart.svg + "</svg>";
    }

    private void axis() {
        for (int second = 0; journal.start.plusSeconds(second).isBefore(end); second += 2) {
            double x = x(journal.start.plusSeconds(second));
            add("<path class='grid' d='M%.1f %dV%d'/>", x, TOP - 4, bottom + 4);
            add("<text class='tick' x='%.1f' y='%d'>%d s</text>", x, bottom + 20, second);
        }
    }

    private void marks(List<Event> marks) {
        double free = 0;
        for (int i = 0; i < marks.size(); i++) {
            Event mark = marks.get(i);
            double x = x(mark.at());
            double badge = Math.max(x, free);
            free = badge + MARK_SPACING;
            add("<g class='mark %s'><path d='M%.1f 22L%.1f %dV%d'/>", Timeline.moodOf(mark), badge, x, TOP - 8, bottom);
            add("<circle cx='%.1f' cy='12' r='10'/><text x='%.1f' y='16'>%d</text></g>", badge, badge, i + 1);
        }
    }

    private void servers() {
        if (serverLanes == 0) {
            return;
        }
        Instant lagging = when(Action.REPLICA_LAGGING);
        Instant killed = when(Action.PRIMARY_KILLED);
        Instant recovering = when(Action.RECOVERY_STARTED);
        Instant recovered = when(Action.RECOVERY_ENDED);
        label(0, "Redis A");
        bar(0, "server", journal.start, killed, "primary");
        bar(0, "dead", killed, end, "killed");
        label(1, "Redis B");
        bar(1, "standby", journal.start, lagging, "replica");
        bar(1, "stale", lagging, recovering, "lagging");
        bar(1, "server", recovered, end, "primary");
        bar(1, "recovery", recovering, recovered, "recovery");
    }

    private void sellers() {
        for (int seller = 1; seller <= Sellers.COUNT; seller++) {
            label(laneOf(seller), "Seller " + seller);
            add("<path class='lane' d='M%d %dH%d'/>", LEFT, top(laneOf(seller)) + BAR / 2, RIGHT);
        }
        for (Event grant : journal.all(Action.GRANTED)) {
            int lane = laneOf(grant.seller());
            Optional<Instant> killed = when(Action.KILLED, grant);
            Optional<Instant> frozen = when(Action.FROZEN, grant);
            Instant until = killed.or(() -> frozen)
                    .or(() -> when(Action.RELEASED, grant))
                    .orElse(end);
            bar(lane, "held", grant.at(), until, "holds the lock", "token " + grant.token());
            killed.ifPresent(from -> {
                bar(lane, "dead", nextGrantAfter(from), end, "killed");
                bar(lane, "expiring", from, nextGrantAfter(from), "killed: its lease runs out");
            });
            frozen.ifPresent(from -> bar(lane, "frozen", from, when(Action.THAWED), "frozen past its lease"));
        }
        for (Event write : journal.all(Action.REFUSED)) {
            add(
                    "<path class='refused' d='M%.1f %dl14 14m0 -14l-14 14'><title>refused: token %d</title></path>",
                    x(write.at()) - 7, top(laneOf(write.seller())) + 4, write.token());
        }
    }

    private void stock() {
        int top = bottom - STOCK_HEIGHT;
        add("<text class='label' x='0' y='%d'>Stock</text>", top + STOCK_HEIGHT / 2 + 4);
        add("<text class='scale' x='%d' y='%d'>%d</text>", LEFT - 8, top + 9, Seller.STOCK);
        add("<text class='scale' x='%d' y='%d'>0</text>", LEFT - 8, bottom);
        add("<path class='stock' d='M%d %dV%d", LEFT, bottom, top);
        for (Event sale : journal.all(Action.SOLD)) {
            add("H%.1fV%.1f", x(sale.at()), bottom - (sale.value() - 1.0) * STOCK_HEIGHT / Seller.STOCK);
        }
        add("H%dV%dZ'/>", RIGHT, bottom);
    }

    private void label(int lane, String text) {
        add("<text class='label' x='0' y='%d'>%s</text>", top(lane) + 16, text);
    }

    private void bar(int lane, String style, Instant from, Instant to, String text) {
        bar(lane, style, from, to, text, text);
    }

    private void bar(int lane, String style, Instant from, Instant to, String text, String tooltip) {
        double width = Math.max(style.equals("recovery") ? 4 : 1, x(to) - x(from));
        add(
                "<g class='%s'><title>%s</title><rect x='%.1f' y='%d' width='%.1f' height='%d'/>",
                style, tooltip, x(from), top(lane), width, BAR);
        if (width > text.length() * LETTER_WIDTH + 10) {
            add("<text x='%.1f' y='%d'>%s</text>", x(from) + width / 2, top(lane) + 15, text);
        }
        svg.append("</g>\n");
    }

    private Instant when(Action action) {
        return journal.first(action).orElseThrow().at();
    }

    private Optional<Instant> when(Action action, Event grant) {
        return journal.all(action).stream()
                .filter(event -> event.token() == grant.token())
                .map(Event::at)
                .findFirst();
    }

    private Instant nextGrantAfter(Instant moment) {
        return journal.all(Action.GRANTED).stream()
                .map(Event::at)
                .filter(moment::isBefore)
                .findFirst()
                .orElse(end);
    }

    private int laneOf(int seller) {
        return serverLanes + seller - 1;
    }

    private static int top(int lane) {
        return TOP + lane * LANE;
    }

    private double x(Instant moment) {
        return LEFT + (RIGHT - LEFT) * journal.secondsTo(moment) / journal.secondsTo(end);
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private void add(String format, Object... values) {
        svg.append(String.format(Locale.ROOT, format, values));
    }
}
