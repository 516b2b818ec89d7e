package io.latchkey.bench.report;

import io.latchkey.bench.load.Comparison;
import io.latchkey.bench.load.Row;
import io.latchkey.bench.scale.Scale;
import io.latchkey.bench.scale.Scaling;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import tools.jackson.databind.json.JsonMapper;

/** A directory with one JSON file a row. A row is replaced whole, so that a ratio never mixes two sittings. */
public record Results(Path directory) {

    public void save(Object row, Object result) throws IOException {
        Files.createDirectories(directory);
        JsonMapper.shared().writerWithDefaultPrettyPrinter().writeValue(file(row), result);
    }

    public Report report(List<Row> rows, List<Scale> scales) {
        return new Report(load(rows, Comparison.class), load(scales, Scaling.class));
    }

    private <T> List<T> load(List<?> rows, Class<T> type) {
        return rows.stream()
                .map(this::file)
                .filter(Files::exists)
                .map(file -> JsonMapper.shared().readValue(file, type))
                .toList();
    }

    private Path file(Object row) {
        return directory.resolve(row + ".json");
    }
}
