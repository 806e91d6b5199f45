package dev.hindsight.source;

import dev.hindsight.catalog.Load;
import dev.hindsight.catalog.StoredJson;
import dev.hindsight.platform.Tuning;
import dev.hindsight.remote.RemoteRows;
import dev.hindsight.remote.RemoteSql;
import dev.hindsight.remote.ResultField;
import dev.hindsight.remote.SqlDialect;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows from the highest value that a source's active loads have reached, less the lookback. */
final class RowsFromWatermark implements RunRows {

    /** Where the run found the watermark. */
    private record Start(Watermarks.Scale scale, WatermarkColumn column, Watermarks.Progress progress) {}

    private final Watermark watermark;
    private final Watermarks watermarks;
    private final RowsRead rowsRead;
    private @Nullable Start start;

    RowsFromWatermark(Watermark watermark, Watermarks watermarks, Tuning tuning) {
        this.watermark = watermark;
        this.watermarks = watermarks;
        rowsRead = new RowsRead(tuning);
    }

    @Override
    public void read(Reading reading) throws SQLException {
        reading.session().beginReadingEveryRow(reading.zone());
        SourceRelation relation = reading.relation();
        ResultField field = relation.require("watermark.column", watermark.column());
        WatermarkColumn column = WatermarkColumn.of(watermark, field, reading);
        Watermarks.Scale scale = scaleOf(reading, field, column);
        Watermarks.Progress progress = watermarks.progress(scale);
        start = new Start(scale, column, progress);

        RemoteRows rows = reading.open(
                select(reading, relation, field, readsFrom(progress, column).flatMap(column::valueAt)));
        // As a sync flag does, the column needs no place in the dimension.
        List<ResultField> fields = rows.fields().stream()
                .filter(each ->
                        each.position() != field.position() || reading.intake().isUsed(each))
                .toList();
        var rereading = new Rereading(progress.knownRows(), reading.intake(), fields);
        var feeder = new RowFeeder(reading.intake(), rows, fields, rereading.addedNames());
        RemoteRows.Cell watermarkCell = rows.cell(field);
        while (rows.next()) {
            @Nullable Object[] cells = feeder.cells();
            Object value = watermarkCell.get();
            long fingerprint = rereading.fingerprint(cells, value);
            Optional<Instant> firstLoaded = rereading.restate(fingerprint, cells);
            rowsRead.add(new RowsRead.Row(feeder.feed(cells), column.positionOf(value), fingerprint, firstLoaded));
        }
    }

    @Override
    public void beforeCommit(Load load, Set<Long> rejectedRows) {
        Start found = Objects.requireNonNull(start);
        WatermarkColumn column = found.column();
        var progress = new Watermarks.Progress(
                rowsRead.stream()
                        .filter(row -> !rejectedRows.contains(row.number()))
                        .flatMap(row -> row.position().stream())
                        .filter(column::isReached)
                        .max(Comparator.naturalOrder()),
                rowsRead.stream()
                        .filter(row -> rejectedRows.contains(row.number()))
                        .flatMap(row -> row.position().stream())
                        .min(Comparator.naturalOrder()),
                new KnownRows());
        Optional<BigDecimal> next = readsFrom(progress, column);
        Instant loadTime = Objects.requireNonNull(load.effectiveAt());
        rowsRead.stream()
                .filter(row -> !rejectedRows.contains(row.number()) && row.isReadFrom(next))
                .forEach(row -> progress.knownRows()
                        .add(row.fingerprint(), row.firstLoaded().orElse(loadTime)));
        watermarks.add(found.scale(), load, progress);
    }

    @Override
    public void close() {
        rowsRead.close();
    }

    /** A rejected row holds the start back, since whatever mends it may not move its value. Empty is from the first row. */
    private static Optional<BigDecimal> readsFrom(Watermarks.Progress progress, WatermarkColumn column) {
        return progress.highest()
                .map(column::lookBackFrom)
                .map(from -> progress.lowestRejected().map(from::min).orElse(from));
    }

    /** Nothing tells when a row without a value changed, so every run reads it. It counts as the oldest. */
    private static RemoteSql select(
            Reading reading, SourceRelation relation, ResultField field, Optional<Object> from) {
        SqlDialect dialect = reading.session().dialect();
        String column = dialect.quote(field.name());
        RemoteSql select = relation.selectToFilter();
        if (from.isPresent()) {
            select = select.followedBy(
                    "where %s >= %s or %1$s is null".formatted(column, dialect.parameterFor(field)), from.get());
        } else if (!reading.choosesAmongDuplicates()) {
            return select;
        }
        List<ResultField> order = Stream.concat(Stream.of(field), relation.primaryKey().stream())
                .distinct()
                .toList();
        return select.followedBy(
                "order by case when %s is null then 0 else 1 end, %s".formatted(column, dialect.list(order)));
    }

    private static Watermarks.Scale scaleOf(Reading reading, ResultField field, WatermarkColumn column) {
        SourceDefinition source = reading.run().source().definition();
        String identity = StoredJson.write(
                Arrays.asList(source.connection(), source.table(), source.query(), field.name(), column.kind()));
        return new Watermarks.Scale(
                reading.dimension(),
                reading.run().feed().id(),
                UUID.nameUUIDFromBytes(identity.getBytes(StandardCharsets.UTF_8)));
    }
}
