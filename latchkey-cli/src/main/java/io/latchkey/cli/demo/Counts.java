package io.latchkey.cli.demo;

import io.latchkey.cli.demo.Event.Action;
import java.util.List;

/**
 * The outcome of one round.
 *
 * @param sold the sales that sellers confirmed
 * @param items how many different items those were
 * @param left what the store says at the end
 */
record Counts(long stock, long sold, long items, long left, long refused) {
    static Counts of(Journal journal, long left) {
        List<Event> sales = journal.all(Action.SOLD);
        long items = sales.stream().mapToLong(Event::value).distinct().count();
        return new Counts(
                Seller.STOCK,
                sales.size(),
                items,
                left,
                journal.all(Action.REFUSED).size());
    }

    long oversold() {
        return sold + left - stock;
    }

    boolean isExact() {
        return sold == stock && items == stock && left == 0;
    }

    /** Rows of a label and each round's figure. */
    static List<List<Object>> sideBySide(Counts plain, Counts locked) {
        return List.of(
                List.of("In stock", plain.stock, locked.stock),
                List.of("Sold", plain.sold, locked.sold),
                List.of("Left", plain.left, locked.left),
                List.of("Oversold", plain.oversold(), locked.oversold()),
                List.of("Late writes refused", plain.refused, locked.refused));
    }
}
