package dev.hindsight.input.upload;

import dev.hindsight.input.cell.Cells;
import dev.hindsight.input.cell.QuotedCell;
import dev.hindsight.input.cell.Records;
import dev.hindsight.input.cell.Refusals;
import dev.hindsight.input.cell.Spaces;
import dev.hindsight.input.csv.CsvRecords;
import dev.hindsight.input.csv.HashedLines;
import dev.hindsight.input.csv.QuotedThroughout;
import dev.hindsight.input.debezium.DebeziumRecords;
import dev.hindsight.input.debezium.SourceTable;
import dev.hindsight.input.debezium.TableEvents;
import dev.hindsight.input.file.Authorship;
import dev.hindsight.input.file.FileContent;
import dev.hindsight.input.file.FileMedia;
import dev.hindsight.input.json.JsonRecords;
import dev.hindsight.input.json.WrappedRows;
import dev.hindsight.input.parquet.ParquetFile;
import dev.hindsight.input.parquet.ParquetRecords;
import dev.hindsight.input.raw.HashedCells;
import dev.hindsight.input.raw.RawRecords;
import dev.hindsight.input.rows.InputRow;
import dev.hindsight.input.rows.RawRows;
import dev.hindsight.input.rows.RowSource;
import dev.hindsight.input.spec.ConventionMemory;
import dev.hindsight.input.spec.FieldMatcher;
import dev.hindsight.input.spec.ReadOptions;
import dev.hindsight.input.spec.RowSpec;
import dev.hindsight.input.xlsx.WorkbookRecords;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A file that has been received whole. It can be read any number of times, from any thread, until it is closed. */
public final class Upload implements RowSource, AutoCloseable {

    private final FileContent content;
    private final ReadOptions options;
    private final Runnable onClose;
    private @Nullable String digest;
    private volatile Optional<String> table = Optional.empty();

    Upload(FileContent content, ReadOptions options, Runnable onClose) {
        this.content = content;
        this.options = options;
        this.onClose = onClose;
    }

    /** Another view of the same file, read with other options. Closing the view leaves the file open. */
    public Upload withOptions(ReadOptions given, ReadOptions defaults) {
        return new Upload(content, FormatOptions.resolve(content.media(), given, defaults), () -> {});
    }

    Upload by(Authorship authorship) {
        return new Upload(content.by(authorship), options, () -> {});
    }

    /** Whether {@link OwnFiles} has found it to be an export of Hindsight's. */
    public boolean isExport() {
        return content.authorship().kind() == Authorship.Kind.EXPORT;
    }

    @Override
    public void read(RowSpec spec, Consumer<InputRow> rows) {
        refuseIgnoredQuotes(spec);
        try (Records records = records(spec, Spaces.DROP);
                TypedPass pass = typedPass(records, spec)) {
            for (Records.Row record; (record = records.next()) != null; ) {
                rows.accept(pass.typed(record));
            }
            pass.finish();
            table = Optional.ofNullable(records.table());
        }
    }

    /** JSON has no raw rows: what a field's absence from one row means depends on the other rows. */
    @Override
    public void readRaw(RowSpec spec, Consumer<RawRows> raw, Consumer<InputRow> otherwise) {
        if (isJson()) {
            read(spec, otherwise);
            return;
        }
        refuseIgnoredQuotes(spec);
        try (RawRecords records = HashedLines.canRead(content)
                        ? new HashedLines(content, options, spec)
                        : new HashedCells(() -> records(spec, Spaces.DROP), new FieldMatcher(spec));
                TypedPass pass = typedPass(records, spec)) {
            raw.accept(new RawRows(records, options, pass::typed, pass::conventions));
            pass.finish();
        }
    }

    private TypedPass typedPass(Records records, RowSpec spec) {
        return new TypedPass(() -> records(spec, Spaces.DROP), records, withItsConventions(spec), options, content);
    }

    private void refuseIgnoredQuotes(RowSpec spec) {
        if (options.quote() == ReadOptions.Quote.NONE && QuotedThroughout.is(content, options, spec)) {
            throw Refusals.malformed(
                    0,
                    "quote is none, but the file's cells are in quotes, which would become part of every value. Send quote=double.");
        }
    }

    /**
     * How the feed's files write numbers and dates says nothing of how Hindsight or Debezium do. Rejected rows are the
     * feed's, but whoever mends them does not speak for its next file.
     */
    private RowSpec withItsConventions(RowSpec spec) {
        if (isOfRejects()) {
            return spec.remembering(
                    position -> spec.conventions().apply(position).readOnly());
        }
        return content.authorship().isOwn() || ordered() ? spec.remembering(position -> ConventionMemory.NONE) : spec;
    }

    @Override
    public Optional<String> table() {
        return table;
    }

    @Override
    public boolean namesItsTable() {
        return !options.table().isEmpty();
    }

    @Override
    public boolean isOfRejects() {
        return content.authorship().kind() == Authorship.Kind.REJECTS;
    }

    @Override
    public boolean ordered() {
        return options.format() == ReadOptions.Format.DEBEZIUM;
    }

    /** The file's header. Where rows name their own fields, it is the union of those, in first-seen order. */
    public List<String> fields(RowSpec spec) {
        try (Records records = records(spec, Spaces.KEEP)) {
            List<String> stated = records.header();
            return stated == null ? List.copyOf(placesOfFields(spec).keySet()) : stated;
        }
    }

    /**
     * Gives the {@link #fields}, and then the rows of {@link #read}, one for one, as their untouched cells. Each is a
     * {@link String}, a {@link QuotedCell}, or null if it is empty or absent.
     */
    public void echo(RowSpec spec, Consumer<List<String>> header, Consumer<List<@Nullable Object>> cells) {
        boolean spacesCount = isJson() || kind() == FileMedia.Kind.PARQUET;
        try (Records records = records(spec, Spaces.KEEP)) {
            List<String> stated = records.header();
            Map<String, Integer> places = stated == null ? placesOfFields(spec) : Map.of();
            header.accept(stated == null ? List.copyOf(places.keySet()) : stated);
            for (Records.Row row = records.next(); row != null; row = records.next()) {
                @Nullable Object[] shown = new Object[stated == null ? places.size() : row.cells().length];
                for (int i = 0; i < row.cells().length; i++) {
                    Object cell = row.cells()[i];
                    if (spacesCount
                            && cell instanceof String text
                            && !Cells.strip(text).equals(text)) {
                        cell = new QuotedCell(text);
                    }
                    shown[stated == null ? places.getOrDefault(row.fields().get(i), i) : i] =
                            cell instanceof QuotedCell ? cell : Cells.shown(cell);
                }
                cells.accept(Arrays.asList(shown));
            }
        }
    }

    /** The file itself, if its {@link #kind} is Parquet. */
    public ParquetFile parquet() {
        return ParquetFile.open(content);
    }

    /** SHA-256, in hex, of the file and of how it is read. A form or gzip around the file makes no difference. */
    public synchronized String digest() {
        if (digest == null) {
            digest = UploadDigest.of(content, options);
        }
        return digest;
    }

    @Override
    public void close() {
        onClose.run();
    }

    /** The file's Debezium change events, by their source tables. */
    public Map<SourceTable, TableEvents> eventsByTable() {
        return TableEvents.in(content);
    }

    public boolean isCsv() {
        return content.media().isCsv();
    }

    boolean isJson() {
        return content.media().isJson();
    }

    public FileMedia.Kind kind() {
        return content.media().kind();
    }

    /** The longest array of objects inside a JSON document, among those with a preferred path if there are any. */
    public Optional<WrappedRows> wrappedRows(Predicate<String> isPreferred) {
        return WrappedRows.bestIn(content, rows -> rows.count() > 0, rows -> isPreferred.test(rows.path()) ? 1 : 0);
    }

    public ReadOptions options() {
        return options;
    }

    public Records records(RowSpec spec, Spaces spaces) {
        return switch (content.media().kind()) {
            case CSV, TSV -> new CsvRecords(content, options, spec, spaces);
            case JSON, JSON_LINES ->
                ordered() ? new DebeziumRecords(content, options, spec) : new JsonRecords(content, options, spec);
            case WORKBOOK -> new WorkbookRecords(content, options, spec, spaces);
            case PARQUET -> new ParquetRecords(content);
            case ZIP -> throw new IllegalStateException("A zip is unpacked when it is received");
        };
    }

    private Map<String, Integer> placesOfFields(RowSpec spec) {
        var places = new LinkedHashMap<String, Integer>();
        long size = 0;
        try (Records records = records(spec, Spaces.KEEP)) {
            for (Records.Row row = records.next(); row != null; row = records.next()) {
                for (String field : row.fields()) {
                    size += places.putIfAbsent(field, places.size()) == null ? field.length() : 0;
                }
                if (places.size() > content.limits().fields()) {
                    throw Refusals.tooManyFields(content.limits(), row.number());
                } else if (size > content.limits().rowSize().toBytes()) {
                    throw Refusals.rowTooLarge(content.limits());
                }
            }
        }
        return places;
    }
}
