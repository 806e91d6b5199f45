package dev.hindsight.delivery.iceberg;

import dev.hindsight.model.value.MemberKey;
import dev.hindsight.output.parquet.ColumnBounds;
import dev.hindsight.output.parquet.ParquetField;
import dev.hindsight.output.parquet.ParquetTable;
import dev.hindsight.platform.sort.MemberCursor;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.commons.io.output.CountingOutputStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.FileIO;

/** Writes sorted rows as a table's Parquet files. All rows of one key go into one file, so that a lookup reads no other. */
final class DataFileWriter {

    /** Tells Hindsight's data files from those of other writers. */
    static final String PREFIX = "hindsight-";

    private final FileIO io;
    private final UUID run = UUID.randomUUID();

    DataFileWriter(FileIO io) {
        this.io = io;
    }

    /** The table must have the schema and the order that the fields belong to. */
    List<DataFile> write(SortedRows rows, List<ParquetField> fields, TableMetadata table) {
        List<DataFile> files = new ArrayList<>();
        for (MemberCursor left = rows.sorted(); left.peek() != null; ) {
            try {
                String location = "%s/data/%s%s-%s.parquet".formatted(table.location(), PREFIX, run, files.size());
                files.add(writeNext(rows, left, fields, table, location));
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        }
        return files;
    }

    private DataFile writeNext(
            SortedRows rows, MemberCursor left, List<ParquetField> fields, TableMetadata table, String location)
            throws IOException {
        long maxBytes = table.propertyAsLong(
                TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, TableProperties.WRITE_TARGET_FILE_SIZE_BYTES_DEFAULT);

        try (ParquetTable file = ParquetTable.ofFields(fields);
                var out = new CountingOutputStream(
                        new BufferedOutputStream(io.newOutputFile(location).createOrOverwrite()))) {
            long count = 0;
            for (MemberKey key; (count == 0 || file.size() < maxBytes) && (key = left.peek()) != null; ) {
                for (byte[] row; (row = left.next(key)) != null; count++) {
                    file.add(rows.valuesOf(row));
                    file.sendReady(out);
                }
            }
            file.sendRest(out);
            return DataFiles.builder(table.spec())
                    .withPath(location)
                    .withFormat(FileFormat.PARQUET)
                    .withFileSizeInBytes(out.getByteCount())
                    .withMetrics(metricsOf(count, fields, file.bounds()))
                    .withSortOrder(table.sortOrder())
                    .build();
        }
    }

    private static Metrics metricsOf(long rows, List<ParquetField> fields, List<ColumnBounds> bounds) {
        Map<Integer, Long> values = new HashMap<>();
        Map<Integer, Long> nulls = new HashMap<>();
        Map<Integer, ByteBuffer> lower = new HashMap<>();
        Map<Integer, ByteBuffer> upper = new HashMap<>();
        for (int position = 0; position < fields.size(); position++) {
            ParquetField field = fields.get(position);
            values.put(field.id(), rows);
            nulls.put(field.id(), bounds.get(position).nulls());
            bounds.get(position).least().ifPresent(least -> lower.put(field.id(), boundOf(field, least)));
            bounds.get(position).greatest().ifPresent(greatest -> upper.put(field.id(), boundOf(field, greatest)));
        }
        return new Metrics(rows, null, values, nulls, null, lower, upper);
    }

    /** Iceberg encodes a bound as Parquet does, but a decimal in as few bytes as it takes. */
    private static ByteBuffer boundOf(ParquetField field, byte[] plain) {
        return ByteBuffer.wrap(field.scale().isPresent() ? new BigInteger(plain).toByteArray() : plain);
    }
}
