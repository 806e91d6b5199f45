package dev.hindsight.query.list;

import dev.hindsight.model.value.ByteReader;
import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.output.CsvOutput;
import dev.hindsight.output.ExportFile;
import dev.hindsight.output.LocalTimes;
import dev.hindsight.output.TableColumn;
import dev.hindsight.output.TableFile;
import dev.hindsight.output.TextFile;
import dev.hindsight.output.WorkbookTable;
import dev.hindsight.output.parquet.ParquetTable;
import dev.hindsight.platform.MemoryBudget;
import dev.hindsight.platform.ParkedAnswer;
import dev.hindsight.query.DimensionAtRevision;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** Sends the rest of a list as a file, slice by slice, so that neither wide rows nor a slow client tie much up. */
final class ListExport<E> {

    private static final int FIRST_SLICE = 100;
    private static final int MAX_SLICE = 5000;
    private static final int SLICE_BYTES = 1 << 20;

    /** All that is kept of a slice while its bytes are sent. */
    private record Progress(int entries, @Nullable ByteWriter next) {}

    private final DimensionAtRevision reading;
    private final PagedList<E, ?> list;
    private final @Nullable ByteReader start;
    private final MemoryBudget budget;

    ListExport(DimensionAtRevision reading, PagedList<E, ?> list, @Nullable ByteReader start, MemoryBudget budget) {
        this.reading = reading;
        this.list = list;
        this.start = start;
        this.budget = budget;
    }

    void sendCsv(ListOptions options, OutputStream out) throws IOException {
        CsvOutput.Formulas formulas = CsvOutput.Formulas.of(options.escapeFormulas());
        Function<E, List<? extends @Nullable Object>> row = Boolean.TRUE.equals(options.localTimes())
                ? entry -> LocalTimes.in(reading.definition().timeZone(), list.row(entry))
                : list::row;
        try (var file = new TextFile()) {
            file.add(csv(Stream.of(TableColumn.names(list.columns())), formulas));
            send(file, out, entries -> file.add(csv(entries.stream().map(row), formulas)));
        }
    }

    void sendLines(JsonMapper json, OutputStream out) throws IOException {
        try (var file = new TextFile()) {
            send(
                    file,
                    out,
                    entries -> file.add(lines -> {
                        for (E entry : entries) {
                            json.writeValue(lines, list.json(entry));
                            lines.write('\n');
                        }
                    }));
        }
    }

    void sendParquet(OutputStream out) throws IOException {
        send(ParquetTable.of(list.columns()), out);
    }

    void sendWorkbook(OutputStream out) throws IOException {
        if (start == null && reading.dimension().versionCount() > WorkbookTable.MAX_ROWS) {
            requireRoomInASheet();
        }
        send(new WorkbookTable(list.columns(), reading.definition().timeZone()), out);
    }

    /** Counting is several times quicker than filling a sheet and finding it too short. */
    private void requireRoomInASheet() {
        long rows = 0;
        ByteReader position = null;
        do {
            Progress slice = read(position, MAX_SLICE, entries -> {});
            rows += slice.entries();
            if (rows > WorkbookTable.MAX_ROWS) {
                throw WorkbookTable.tooManyRows();
            }
            position = after(slice);
        } while (position != null);
    }

    private void send(TableFile table, OutputStream out) throws IOException {
        try (table) {
            send(table, out, entries -> entries.forEach(entry -> table.add(list.row(entry))));
        }
    }

    /** Each slice is sized by the one before. */
    private void send(ExportFile file, OutputStream out, Consumer<List<E>> add) throws IOException {
        ByteReader position = start;
        int limit = FIRST_SLICE;
        do {
            long before = file.size();
            Progress slice = read(position, limit, add);
            file.sendReady(out);
            long fitting = (long) SLICE_BYTES * slice.entries() / (file.size() - before + 1);
            limit = (int) Math.max(1, Math.min(fitting, MAX_SLICE));
            position = after(slice);
        } while (position != null);
        file.sendRest(out);
    }

    private Progress read(@Nullable ByteReader position, int limit, Consumer<List<E>> add) {
        return budget.forAnswer(list.ownWeight() + reading.maxWeightOf(limit), () -> {
            PagedList.Slice<E> slice = list.slice(position, limit);
            add.accept(slice.entries());
            return new Progress(slice.entries().size(), slice.next());
        });
    }

    private static ParkedAnswer.Content csv(
            Stream<? extends List<? extends @Nullable Object>> rows, CsvOutput.Formulas formulas) {
        return out -> {
            var csv = new CsvOutput(out, formulas);
            rows.forEach(csv::row);
            csv.flush();
        };
    }

    private static @Nullable ByteReader after(Progress slice) {
        return slice.next() == null ? null : new ByteReader(slice.next().drain());
    }
}
