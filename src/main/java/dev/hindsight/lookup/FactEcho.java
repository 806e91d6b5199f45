package dev.hindsight.lookup;

import dev.hindsight.input.cell.Cells;
import dev.hindsight.input.file.FileMedia;
import dev.hindsight.input.upload.Upload;
import dev.hindsight.output.CsvOutput;
import dev.hindsight.output.TableColumn;
import dev.hindsight.output.parquet.ParquetTable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;

/** Gives the facts back as they came, with their keys and included columns after them. */
record FactEcho(Upload facts, Lookups.Result result, List<TableColumn> added) {

    void sendCsv(CsvOutput csv) throws IOException {
        Supplier<Matches.Match> matches = result.matches().inOrder();
        facts.echo(
                result.shape(),
                header -> csv.row(header, TableColumn.names(added)),
                cells -> csv.row(cells, values(List.of(), matches.get())));
        csv.flush();
    }

    void sendParquet(OutputStream out) throws IOException {
        if (facts.kind() == FileMedia.Kind.PARQUET) {
            extendParquet(out);
        } else {
            convertToParquet(out);
        }
    }

    private void extendParquet(OutputStream out) throws IOException {
        Supplier<Matches.Match> matches = result.matches().inOrder();
        try (ParquetTable table = ParquetTable.extending(facts.parquet(), added)) {
            for (long fact = 0; fact < result.facts(); fact++) {
                table.add(values(List.of(), matches.get()));
                table.sendReady(out);
            }
            table.sendRest(out);
        }
    }

    /** The other formats state no types, and a guess could turn a code into a number. So their cells are text. */
    private void convertToParquet(OutputStream out) throws IOException {
        List<TableColumn> columns = new ArrayList<>();
        for (String field : facts.fields(result.shape())) {
            columns.add(TableColumn.text(field.isBlank() ? "#" + (columns.size() + 1) : field));
        }
        columns.addAll(added);
        Supplier<Matches.Match> matches = result.matches().inOrder();
        try (ParquetTable table = ParquetTable.of(columns)) {
            IOConsumer<List<@Nullable Object>> send = cells -> {
                table.add(values(cells, matches.get()));
                table.sendReady(out);
            };
            facts.echo(result.shape(), header -> {}, send.asConsumer());
            table.sendRest(out);
        }
    }

    private static List<@Nullable Object> values(List<@Nullable Object> cells, Matches.Match match) {
        List<@Nullable Object> values = new ArrayList<>();
        cells.forEach(cell -> values.add(Cells.shown(cell)));
        values.add(match.surrogateKey());
        values.addAll(match.attributes());
        return values;
    }
}
