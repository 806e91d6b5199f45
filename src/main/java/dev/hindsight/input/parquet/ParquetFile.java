package dev.hindsight.input.parquet;

import dev.hindsight.input.cell.Refusals;
import dev.hindsight.input.file.FileContent;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Problem;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TField;
import shaded.parquet.org.apache.thrift.protocol.TProtocol;
import shaded.parquet.org.apache.thrift.protocol.TProtocolUtil;

/** A Parquet file and its footer. There may be a great many row groups, so their metadata stays in the file. */
public final class ParquetFile {

    public static final String MAGIC = "PAR1";

    private static final String ENCRYPTED_MAGIC = "PARE";
    private static final byte END_OF_STRUCT = 0;
    private static final int TRAILER_BYTES = 8;
    private static final int MAX_FOOTER_BYTES = 256 << 20;
    private static final int MAX_PROPERTY_BYTES = 16 << 20;

    private final FileContent content;

    private final List<SchemaElement> schema = new ArrayList<>();
    private final List<KeyValue> properties = new ArrayList<>();
    private final List<Long> rowGroupOffsets = new ArrayList<>();
    private final List<ColumnOrder> columnOrders = new ArrayList<>();
    private String createdBy = "";

    private ParquetFile(FileContent content) {
        this.content = content;
    }

    public static ParquetFile open(FileContent content) {
        var file = new ParquetFile(content);
        try {
            file.readFooter(file.footerOffset());
            return file;
        } catch (IOException | TException | RuntimeException e) {

            throw explained(e, 0);
        }
    }

    /** The schema's tree in depth-first order, from its root. */
    public List<SchemaElement> schema() {
        return List.copyOf(schema);
    }

    public List<KeyValue> properties() {
        return List.copyOf(properties);
    }

    public String createdBy() {
        return createdBy;
    }

    /** The order that each column's statistics follow. Empty if the file does not say, or in an unknown way. */
    public List<ColumnOrder> columnOrders() {
        return columnOrders.stream().allMatch(ColumnOrder::isSet) ? List.copyOf(columnOrders) : List.of();
    }

    public int rowGroupCount() {
        return rowGroupOffsets.size();
    }

    public RowGroup rowGroup(int index) {
        return Thrift.read(new RowGroup(), new BufferedInputStream(from(rowGroupOffsets.get(index))));
    }

    /** Where a column chunk's first page is. Some writers give 0 for a dictionary that is not there. */
    public static long startOf(ColumnMetaData chunk) {
        long dictionary = chunk.getDictionary_page_offset();
        return dictionary > 0 ? Math.min(dictionary, chunk.getData_page_offset()) : chunk.getData_page_offset();
    }

    /** An unbuffered stream of a part of the file. */
    public InputStream range(long offset, long length) {
        Objects.checkFromToIndex(offset, offset + length, content.spool().size());
        return content.spool().stream(offset, offset + length);
    }

    private InputStream from(long offset) {
        return range(offset, content.spool().size() - offset);
    }

    /** A buffered stream from an offset, which counts the bytes taken from it. */
    BoundedInputStream countedFrom(long offset, int bufferBytes) throws IOException {
        return BoundedInputStream.builder()
                .setInputStream(new BufferedInputStream(from(offset), bufferBytes))
                .get();
    }

    /** The refusal for a failure to read a file, at a row or, for row 0, in its metadata. */
    static Problem explained(Exception failure, long row) {
        return failure instanceof Problem refusal
                ? refusal
                : Refusals.malformed(row, "The Parquet file is damaged. Write it again, and send it whole.");
    }

    private long footerOffset() throws IOException {
        long trailer = content.spool().size() - TRAILER_BYTES;
        String magic = trailer < MAGIC.length() ? "" : magicAt(trailer + Integer.BYTES);
        if (magic.equals(ENCRYPTED_MAGIC)) {
            throw encrypted();
        } else if (!magic.equals(MAGIC) || !magicAt(0).equals(MAGIC)) {
            throw ErrorCode.MALFORMED_BODY.problem("The body is cut off, or is not a Parquet file, which starts and"
                    + " ends with PAR1. Send it whole, as curl does with --data-binary.");
        }
        int length = Bits.wrap(from(trailer).readNBytes(Integer.BYTES)).getInt();
        Objects.checkIndex(length, trailer);
        if (length > MAX_FOOTER_BYTES) {
            throw metadataTooLarge();
        }
        return trailer - length;
    }

    private String magicAt(long offset) throws IOException {
        return new String(from(offset).readNBytes(MAGIC.length()), StandardCharsets.US_ASCII);
    }

    /** Reads the footer item by item, since the library would hold all of it, and would trust each list's stated size. */
    private void readFooter(long offset) throws IOException, TException {
        BoundedInputStream in = countedFrom(offset, 64 * 1024);
        TProtocol footer = Thrift.reader(in);
        long statedRows = -1;
        long rowsInGroups = 0;
        footer.readStructBegin();
        for (TField field = footer.readFieldBegin(); field.type != END_OF_STRUCT; field = footer.readFieldBegin()) {
            long start = in.getCount();
            switch (Objects.requireNonNullElse(
                    FileMetaData._Fields.findByThriftId(field.id), FileMetaData._Fields.VERSION)) {
                case SCHEMA -> {
                    for (int left = footer.readListBegin().size; left > 0; left--) {
                        schema.add(Thrift.read(new SchemaElement(), in));
                        requireSmallSchema(in.getCount() - start);
                    }
                }
                case NUM_ROWS -> statedRows = footer.readI64();
                case ROW_GROUPS -> {
                    for (int left = footer.readListBegin().size; left > 0; left--) {
                        rowGroupOffsets.add(offset + in.getCount());
                        rowsInGroups += Thrift.read(new RowGroup(), in).getNum_rows();
                    }
                }
                case KEY_VALUE_METADATA -> {
                    for (int left = footer.readListBegin().size; left > 0; left--) {
                        properties.add(Thrift.read(new KeyValue(), in));
                        if (in.getCount() - start > MAX_PROPERTY_BYTES) {
                            throw metadataTooLarge();
                        }
                    }
                }
                case CREATED_BY -> createdBy = footer.readString();
                case ENCRYPTION_ALGORITHM -> throw encrypted();
                case COLUMN_ORDERS -> {
                    for (int left = footer.readListBegin().size; left > 0; left--) {
                        columnOrders.add(Thrift.read(new ColumnOrder(), in));
                        Objects.checkIndex(columnOrders.size(), schema.size());
                    }
                }
                default -> TProtocolUtil.skip(footer, field.type);
            }
        }
        // A full load that missed rows would delete their members. Some writers leave the total at 0.
        if (statedRows != rowsInGroups && (statedRows != 0 || rowsInGroups < 0)) {
            throw new IllegalArgumentException("The row groups do not add up");
        }
    }

    /** The limit on fields allows three elements of the schema for each, since a list takes that many. */
    private void requireSmallSchema(long bytes) {
        if (schema.size() > 3L * content.limits().fields() + 1) {
            throw Refusals.tooManyFields(content.limits(), 0);
        } else if (bytes > content.limits().rowSize().toBytes()) {
            throw Refusals.rowTooLarge(content.limits());
        }
    }

    private static Problem metadataTooLarge() {
        return ErrorCode.LIMIT_EXCEEDED.problem(
                "The Parquet file has too much metadata. Write it with larger row groups, and without large properties.");
    }

    private static Problem encrypted() {
        return ErrorCode.UNSUPPORTED_FORMAT.problem("The Parquet file is encrypted. Send it without encryption.");
    }
}
