package dev.hindsight.output.parquet;

import dev.hindsight.input.parquet.ParquetFile;
import dev.hindsight.output.TableColumn;
import dev.hindsight.output.TableFile;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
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
    private final boolean waitsForTheEnd;
    private long size;
    private long sizeBeforeGroup;
    private long rowsInGroup;

    private ParquetTable(LeadingColumns leading, List<TableColumn> written) {
        this.leading = leading;
        workspace = ChunkWriter.Workspace.forColumns(written.size());
        columns = written.stream()
                .map(column -> ColumnWriter.of(column, workspace))
                .toList();
        layout = new FileLayout(workspace.file());
        waitsForTheEnd = columns.stream().anyMatch(DecimalColumn.class::isInstance);
    }

    public static ParquetTable of(List<TableColumn> columns) {
        return new ParquetTable(new LeadingColumns.None(), columns);
    }

    /** A copy of another file with more columns. Add only the new columns' values, once for each row of that file. */
    public static ParquetTable extending(ParquetFile source, List<TableColumn> added) {
        return new ParquetTable(new LeadingColumns.Copied(source), added);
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
            for (Supplier<ChunkWriter.Chunk> chunk : group.chunks()) {
                layout.send(chunk.get(), out);
            }
            layout.endGroup(group.rows());
        }
    }
}
