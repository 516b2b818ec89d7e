package io.latchkey.cli.common;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Columns that line up in a terminal, whatever the cells hold. */
public final class Table {
    private static final String GAP = "  ";
    private static final int NARROWEST_CUT = 8;

    private final List<List<String>> rows = new ArrayList<>();

    public Table(String... headings) {
        row((Object[]) headings);
    }

    public Table row(Object... cells) {
        rows.add(Arrays.stream(cells)
                .map(cell -> Text.printable(cell.toString()))
                .toList());
        return this;
    }

    public List<String> lines() {
        return lines(Integer.MAX_VALUE);
    }

    /** Cuts the widest columns until the lines fit. */
    public List<String> lines(int lineWidth) {
        int[] widths = new int[rows.get(0).size()];
        for (List<String> row : rows) {
            Arrays.setAll(widths, column -> Math.max(widths[column], Text.width(row.get(column))));
        }
        int excess = Arrays.stream(widths).sum() + GAP.length() * (widths.length - 1) - lineWidth;
        for (int widest = widest(widths); excess > 0 && widths[widest] > NARROWEST_CUT; widest = widest(widths)) {
            widths[widest]--;
            excess--;
        }
        return rows.stream().map(row -> line(row, widths)).toList();
    }

    private static int widest(int[] widths) {
        int widest = 0;
        for (int column = 1; column < widths.length; column++) {
            widest = widths[column] > widths[widest] ? column : widest;
        }
        return widest;
    }

    private static String line(List<String> row, int[] widths) {
        StringBuilder line = new StringBuilder();
        for (int column = 0; column < widths.length; column++) {
            String cell = Text.cut(row.get(column), widths[column]);
            line.append(cell).append(" ".repeat(Math.max(0, widths[column] - Text.width(cell))));
            line.append(GAP);
        }
        return line.toString().stripTrailing();
    }
}
