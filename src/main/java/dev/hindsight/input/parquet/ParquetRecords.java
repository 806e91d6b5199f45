package dev.hindsight.input.parquet;

import dev.hindsight.input.cell.Cells;
import dev.hindsight.input.cell.Records;
import dev.hindsight.input.cell.Refusals;
import dev.hindsight.input.file.FileContent;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.platform.Limits;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;

/** The rows of a Parquet file. */
public final class ParquetRecords implements Records {

    private final ParquetFile file;
    private final Limits limits;
    private final PageMemory memory = new PageMemory();
    private final List<SchemaNode> fields;
    private final List<String> header;
    private final List<ColumnCursor.Source> columns;
    private ColumnCursor[] cursors = {};
    private int nextGroup;
    private long leftInGroup;
    private long rows;
    private long expandedSize;

    public ParquetRecords(FileContent content) {
        limits = content.limits();
        file = ParquetFile.open(content);
        try {
            SchemaNode root = SchemaNode.root(file.schema(), limits);
            if (root.endColumn() > limits.fields()) {
                throw Refusals.tooManyFields(limits, 0);
            }
            fields = root.children();
            header = fields.stream().map(SchemaNode::name).toList();
            columns = root.leaves().map(this::source).toList();
            checkRowGroups();
        } catch (RuntimeException e) {
            throw ParquetFile.explained(e, 0);
        }
    }

    @Override
    public List<String> header() {
        return header;
    }

    @Override
    public Map<String, ColumnType> declaredTypes() {
        var types = new HashMap<String, ColumnType>();
        for (SchemaNode field : fields) {
            types.put(
                    field.name(),
                    field.isNested()
                            ? ColumnType.JSON
                            : columns.get(field.firstColumn()).logical().type());
        }
        return types;
    }

    @Override
    public @Nullable Row next() {
        try {
            while (leftInGroup == 0) {
                if (!Arrays.stream(cursors).allMatch(ColumnCursor::isAtEnd)) {
                    throw new IllegalArgumentException("A column has more entries than its group has rows");
                } else if (nextGroup == file.rowGroupCount()) {
                    return null;
                }
                start(file.rowGroup(nextGroup++));
            }
            leftInGroup--;
            @Nullable Object[] cells = cells(rows + 1);
            return new Row(++rows, header, cells, null);
        } catch (RuntimeException e) {
            throw ParquetFile.explained(e, rows + 1);
        }
    }

    @Override
    public void close() {
        memory.close();
    }

    private ColumnCursor.Source source(SchemaNode leaf) {
        return new ColumnCursor.Source(
                leaf,
                new StoredValues(leaf.element(), limits),
                LogicalValues.of(leaf.element()),
                memory.new Slot(),
                memory.new Slot());
    }

    /** A few bytes can stand for billions of values. Each counts as a byte at least, as it would in CSV. */
    private void checkRowGroups() {
        double size = 0;
        for (int index = 0; index < file.rowGroupCount(); index++) {
            RowGroup group = file.rowGroup(index);
            if (group.getColumnsSize() != columns.size() || group.getNum_rows() < 0) {
                throw new IllegalArgumentException("A row group does not match the schema");
            }
            for (ColumnChunk chunk : group.getColumns()) {
                if (chunk.isSetFile_path() && !chunk.getFile_path().isEmpty()) {
                    throw ErrorCode.MALFORMED_BODY.problem(
                            "The Parquet file only lists other files, and has no rows itself. Send those as one file.");
                }
                ColumnMetaData stated = chunk.getMeta_data();
                size += Math.max(
                        group.getNum_rows(), Math.max(stated.getNum_values(), stated.getTotal_uncompressed_size()));
            }
        }
        if (size > limits.expandedSize().toBytes()) {
            throw Refusals.expandsTooFar(limits);
        }
    }

    private void start(RowGroup group) {
        leftInGroup = group.getNum_rows();
        cursors = new ColumnCursor[columns.size()];
        Arrays.setAll(cursors, column -> new ColumnCursor(columns.get(column), file, group));
    }

    private @Nullable Object[] cells(long row) {
        for (ColumnCursor cursor : cursors) {
            if (cursor.repetition() != 0) {
                throw new IllegalArgumentException("The columns disagree on where a row starts");
            }
        }
        @Nullable Object[] cells = new Object[fields.size()];
        long maxCellSize = limits.cellSize().toBytes();
        long size = 0;
        for (int i = 0; i < cells.length; i++) {
            SchemaNode field = fields.get(i);
            cells[i] = field.isNested()
                    ? NestedValue.read(field, cursors, limits, row)
                    : cursors[field.firstColumn()].take();
            int length = lengthOf(cells[i]);
            size += length;
            if (length > maxCellSize) {
                throw Refusals.cellTooLarge(limits, row);
            } else if (size > limits.rowSize().toBytes()) {
                throw Refusals.rowTooLarge(limits);
            }
        }
        expandedSize += size;
        if (expandedSize > limits.expandedSize().toBytes()) {
            throw Refusals.expandsTooFar(limits);
        }
        return cells;
    }

    private static int lengthOf(@Nullable Object cell) {
        if (cell instanceof String text) {
            return text.length();
        } else if (cell instanceof Cells.Nested nested) {
            return nested.json().length();
        }
        // Bytes are shown as two digits each.
        return cell instanceof Cells.Unreadable unreadable ? unreadable.shown().length() / 2 : 0;
    }
}
