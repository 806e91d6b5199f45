package dev.hindsight.output.parquet;

import dev.hindsight.input.parquet.ParquetFile;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TypeDefinedOrder;

/** The columns that come before those which a {@link ParquetTable} writes. They decide where its row groups end. */
sealed interface LeadingColumns {

    boolean endsGroup(long rows, long bytes);

    /** Sends the leading columns' chunks of the next row group. */
    void sendGroup(FileLayout layout, OutputStream out) throws IOException;

    /** A footer without rows, for a file of these columns and then the others. */
    FileMetaData footer(List<SchemaElement> others);

    /** A table that stands by itself has no leading columns. */
    record None() implements LeadingColumns {

        /** DuckDB's own groups have this size. It reads one group on each thread. */
        private static final int GROUP_ROWS = 122_880;

        private static final int GROUP_BYTES = 64 << 20;

        @Override
        public boolean endsGroup(long rows, long bytes) {
            return rows == GROUP_ROWS || bytes >= GROUP_BYTES;
        }

        @Override
        public void sendGroup(FileLayout layout, OutputStream out) {}

        @Override
        public FileMetaData footer(List<SchemaElement> others) {
            FileMetaData footer =
                    footerOf(List.of(new SchemaElement("schema")), others).setCreated_by("hindsight version 1");
            addOrders(others, footer);
            return footer;
        }
    }

    /** All columns of another file. They are never decoded, so every type and value stays as it was. */
    final class Copied implements LeadingColumns {

        /** Tools keep their own copy of the schema in these properties, and that copy would hide the added columns. */
        private static final Set<String> SCHEMA_PROPERTIES = Set.of(
                "ARROW:schema",
                "org.apache.spark.sql.parquet.row.metadata",
                "parquet.avro.schema",
                "avro.schema",
                "iceberg.schema");

        private final ParquetFile source;
        private final Iterator<RowGroup> toFill;
        private final Iterator<RowGroup> toSend;
        private long rowsOfGroup;

        Copied(ParquetFile source) {
            this.source = source;
            toFill = groupsWithRows();
            toSend = groupsWithRows();
        }

        @Override
        public boolean endsGroup(long rows, long bytes) {
            if (rows == 1) {
                rowsOfGroup = toFill.next().getNum_rows();
            }
            return rows == rowsOfGroup;
        }

        @Override
        public void sendGroup(FileLayout layout, OutputStream out) throws IOException {
            for (ColumnChunk chunk : toSend.next().getColumns()) {
                layout.copy(source, chunk.getMeta_data(), out);
            }
        }

        /** The writer's name stays, since readers go by it to distrust what some versions wrote. */
        @Override
        public FileMetaData footer(List<SchemaElement> others) {
            FileMetaData footer = footerOf(source.schema(), others)
                    .setCreated_by(source.createdBy())
                    .setKey_value_metadata(source.properties().stream()
                            .filter(property -> !SCHEMA_PROPERTIES.contains(property.getKey()))
                            .toList());
            if (!source.columnOrders().isEmpty()) {
                source.columnOrders().forEach(footer::addToColumn_orders);
                addOrders(others, footer);
            }
            return footer;
        }

        private Iterator<RowGroup> groupsWithRows() {
            return IntStream.range(0, source.rowGroupCount())
                    .mapToObj(source::rowGroup)
                    .filter(group -> group.getNum_rows() > 0)
                    .iterator();
        }
    }

    /** Readers trust a column's bounds only if the footer names its order. */
    private static void addOrders(List<SchemaElement> columns, FileMetaData footer) {
        columns.forEach(column -> footer.addToColumn_orders(ColumnOrder.TYPE_ORDER(new TypeDefinedOrder())));
    }

    private static FileMetaData footerOf(List<SchemaElement> leading, List<SchemaElement> others) {
        List<SchemaElement> schema = new ArrayList<>(leading);
        SchemaElement root = schema.get(0);
        schema.set(0, root.deepCopy().setNum_children(root.getNum_children() + others.size()));
        schema.addAll(others);
        return new FileMetaData().setVersion(1).setSchema(schema);
    }
}
