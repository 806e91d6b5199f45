package dev.hindsight.load;

import dev.hindsight.catalog.loads.RejectedRow;
import dev.hindsight.catalog.loads.RejectedRows;
import dev.hindsight.input.cell.Cells;
import dev.hindsight.input.csv.FormulaEscapes;
import dev.hindsight.input.spec.RowSpec;
import dev.hindsight.load.report.RejectJson;
import dev.hindsight.output.CsvOutput;
import dev.hindsight.output.TableColumn;
import dev.hindsight.output.TableFile;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.SequenceWriter;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.json.JsonMapper;

/** All the rows that one load set aside, as a file. */
record RejectExport(RejectedRows rejectedRows, long loadId) {

    void sendLines(JsonMapper json, OutputStream out) {
        try (SequenceWriter lines = json.writer()
                .without(SerializationFeature.FLUSH_AFTER_WRITE_VALUE)
                .withRootValueSeparator("\n")
                .writeValues(out)) {
            rejectedRows.forEach(loadId, row -> lines.write(RejectJson.of(row)));
        }
    }

    /** Rows of JSON each name their own fields, so the header is all of those. A misshapen row stays as misshapen. */
    void sendCsv(CsvOutput csv) throws IOException {
        List<String> header = new ArrayList<>();
        rejectedRows.forEach(loadId, row -> {
            if (header.isEmpty()) {
                header.addAll(row.fields());
            } else if (!header.equals(row.fields())) {
                Set<String> known = Set.copyOf(header);
                row.fields().stream().filter(field -> !known.contains(field)).forEach(header::add);
            }
        });
        // A file that was itself a download of rejects has an old reason, which the new one replaces.
        boolean hadReason = !header.isEmpty() && header.get(header.size() - 1).equals(RowSpec.REJECT_REASON);
        List<String> kept = hadReason ? header.subList(0, header.size() - 1) : header;
        csv.row(Stream.concat(kept.stream(), Stream.of(RowSpec.REJECT_REASON)).toList());
        rejectedRows.forEach(loadId, row -> {
            List<@Nullable String> cells = new ArrayList<>(row.cells());
            if (cells.size() == row.fields().size()) {
                cells = header.equals(row.fields()) ? cells.subList(0, kept.size()) : cellsUnder(kept, row);
            }
            cells.add(reason(row) + (csv.wouldSeemEscaped(cells) ? FormulaEscapes.NOT_ESCAPED : ""));
            csv.row(cells);
        });
        csv.flush();
    }

    /** Every cell is text, since not all fit their types. Cells beyond the header get columns such as {@code #4}. */
    void sendTable(Function<List<TableColumn>, TableFile> format, OutputStream out) throws IOException {
        Set<String> fields = new LinkedHashSet<>();
        rejectedRows.forEach(
                loadId, row -> fields.addAll(RejectJson.of(row).fields().keySet()));
        fields.remove(RowSpec.REJECT_REASON);
        try (TableFile table = format.apply(Stream.concat(fields.stream(), Stream.of(RowSpec.REJECT_REASON))
                .map(TableColumn::text)
                .toList())) {
            rejectedRows.forEach(loadId, row -> {
                List<@Nullable String> cells = cellsUnder(fields, row);
                cells.add(reason(row));
                table.add(cells);
            });
            table.sendRest(out);
        }
    }

    private static List<@Nullable String> cellsUnder(Collection<String> header, RejectedRow row) {
        Map<String, @Nullable String> given = RejectJson.of(row).fields();
        List<@Nullable String> cells = new ArrayList<>();
        header.forEach(field -> cells.add(given.getOrDefault(field, Cells.OMITTED_TEXT)));
        return cells;
    }

    /** A row that has no cells can be found only by its place. */
    private static String reason(RejectedRow row) {
        return row.errors().stream()
                .map(error -> row.cells().isEmpty()
                        ? error.describe()
                        : (error.column() == null ? "" : error.column() + ": ") + error.message())
                .collect(Collectors.joining(" "));
    }
}
