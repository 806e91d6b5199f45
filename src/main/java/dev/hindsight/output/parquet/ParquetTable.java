package dev.hindsight.output.parquet;

import dev.hindsight.input.parquet.ParquetFile;
import dev.hindsight.output.TableColumn;
import dev.hindsight.output.TableFile;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A table as a Parquet file. Its row groups wait on disk: each until it is full, or with decimals, all until the end. */
public final class ParquetTable implements TableFile {

    private record Group(long rows, List<Supplier<ChunkWriter.Chunk>> chunks) {}

    private final LeadingColumns leading;
    private final ChunkWriter.Workspace workspace;
    private final List<ColumnWriter> columns;
    private final FileLayout layout;
    private final Deque<Group> unsent = new ArrayDeque<>();
    private final List<ColumnBounds> boundsOfSent = new ArrayList<>();
    private final boolean waitsForTheEnd;
    private long size;
    private long sizeBeforeGroup;
    private long rowsInGroup;

    private <C> ParquetTable(
            LeadingColumns leading, List<C> written, BiFunction<C, ChunkWriter.Workspace, ColumnWriter> writer) {
        this.leading = leading;
        workspace = ChunkWriter.Workspace.forColumns(written.size());
        columns =
                written.stream().map(column -> writer.apply(column, workspace)).toList();
        layout = new FileLayout(workspace.file());
        waitsForTheEnd = columns.stream().anyMatch(DecimalColumn.class::isInstance);
    }

    public static ParquetTable of(List<TableColumn> columns) {
        return new ParquetTable(new LeadingColumns.None(), columns, ColumnWriter::of);
    }

    public static ParquetTable ofFields(List<ParquetField> fields) {
        return new ParquetTable(
                new LeadingColumns.None(),
                fields,
                (field, workspace) -> new ColumnWriter.Direct(ColumnForm.of(field), workspace));
    }

    /** A copy of another file with more columns. Add only the new columns' values, once for each row of that file. */
    public static ParquetTable extending(ParquetFile source, List<TableColumn> added) {
        return new ParquetTable(new LeadingColumns.Copied(source), added, ColumnWriter::of);
    }

    @Override
    public void add(List<? extends @Nullable Object> row) {
        for (int column = 0; column < columns.size(); column++) {
            size += columns.get(column).add(row.get(column));
        }
        if (leading.endsGroup(++rowsInGroup, size - sizeBeforeGroup)) {
            endGroup();
        }
    }

    @Override
    public long size() {
        return size;
    }

    @Override
    public void sendReady(OutputStream out) throws IOException {
        if (!waitsForTheEnd) {
            sendGroups(out);
        }
    }

    @Override
    public void sendRest(OutputStream out) throws IOException {
        if (rowsInGroup > 0) {
            endGroup();
        }
        sendGroups(out);
        layout.finish(
                leading.footer(
                        columns.stream().map(column -> column.form().element()).toList()),
                out);
    }

    /** Each written column's bounds, once all is sent. A table without rows has none. */
    public List<ColumnBounds> bounds() {
        return boundsOfSent;
    }

    @Override
    public void close() {
        workspace.file().close();
    }

    private void endGroup() {
        unsent.add(new Group(
                rowsInGroup, columns.stream().map(ColumnWriter::endGroup).toList()));
        rowsInGroup = 0;
        sizeBeforeGroup = size;
    }

    private void sendGroups(OutputStream out) throws IOException {
        for (Group group; (group = unsent.poll()) != null; ) {
            leading.sendGroup(layout, out);
            for (int column = 0; column < columns.size(); column++) {
                ChunkWriter.Chunk chunk = group.chunks().get(column).get();
                layout.send(chunk, out);
                if (column == boundsOfSent.size()) {
                    boundsOfSent.add(chunk.bounds());
                } else {
                    boundsOfSent.get(column).addAll(chunk.bounds());
                }
            }
            layout.endGroup(group.rows());
        }
    }
}
