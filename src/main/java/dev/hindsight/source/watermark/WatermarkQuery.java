package dev.hindsight.source.watermark;

import dev.hindsight.catalog.StoredJson;
import dev.hindsight.remote.read.RemoteRows;
import dev.hindsight.remote.read.RemoteSql;
import dev.hindsight.remote.read.ResultField;
import dev.hindsight.remote.read.SqlDialect;
import dev.hindsight.source.declared.SourceDefinition;
import dev.hindsight.source.declared.Watermark;
import dev.hindsight.source.read.OpenSource;
import dev.hindsight.source.read.SourceRelation;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/** The SQL that reads a table or a query by its watermark column. */
record WatermarkQuery(OpenSource reading, SourceRelation relation, ResultField field, WatermarkColumn column) {

    static WatermarkQuery of(Watermark watermark, OpenSource reading) throws SQLException {
        SourceRelation relation = reading.relation();
        ResultField field = relation.require("watermark.column", watermark.column());
        return new WatermarkQuery(reading, relation, field, WatermarkColumn.of(watermark, field, reading));
    }

    /**
     * The rows from a position on. A row without a value is always read, as the oldest, since nothing tells when it
     * changed.
     */
    RemoteRows rowsFrom(BigDecimal start) throws SQLException {
        RemoteSql select = selectFrom("*", start);
        if (valueAt(start).isPresent()) {
            select = select.followedBy("or " + name() + " is null");
        } else if (!reading.choosesAmongDuplicates()) {
            return reading.open(select);
        }
        List<ResultField> order = Stream.concat(Stream.of(field), relation.primaryKey().stream())
                .distinct()
                .toList();
        return reading.open(select.followedBy("order by case when %s is null then 0 else 1 end, %s"
                .formatted(name(), dialect().list(order))));
    }

    /** Only these fields, of the rows from a position on. */
    RemoteRows fieldsFrom(List<ResultField> fields, BigDecimal start) throws SQLException {
        return reading.open(selectFrom(dialect().list(fields), start));
    }

    /** The highest number in the column, or this one if there is none higher. */
    BigDecimal highestFrom(BigDecimal position) throws SQLException {
        // NaN and the infinities are the numbers that do not cancel themselves out.
        RemoteRows highest = reading.open(selectFrom("max(" + name() + ")", position)
                .followedBy("%s %s - %<s = 0".formatted(valueAt(position).isPresent() ? "and" : "where", name())));
        return highest.next()
                ? column.positionOf(highest.cell(field.at(1)).get()).orElse(position)
                : position;
    }

    /** Whether the column takes its numbers from a sequence with a cache. That can be told only of a table. */
    boolean isFromCachedSequence() throws SQLException {
        return field.isExactNumber()
                && relation instanceof SourceRelation.Table table
                && reading.session().isFromCachedSequence(table.table(), field);
    }

    /** Identifies the positions that can be compared with this query's. */
    Watermarks.Scale scale() {
        SourceDefinition source = reading.run().source().definition();
        String identity = StoredJson.write(
                Arrays.asList(source.connection(), source.table(), source.query(), field.name(), column.kind()));
        return new Watermarks.Scale(
                reading.dimension(),
                reading.run().feed().id(),
                UUID.nameUUIDFromBytes(identity.getBytes(StandardCharsets.UTF_8)));
    }

    private RemoteSql selectFrom(String expressions, BigDecimal start) {
        RemoteSql select = relation.selectToFilter(expressions);
        return valueAt(start)
                .map(value -> select.followedBy(
                        "where %s >= %s".formatted(name(), dialect().parameterFor(field)), value))
                .orElse(select);
    }

    private Optional<Object> valueAt(BigDecimal position) {
        return position.compareTo(WatermarkProgress.BEGINNING) <= 0 ? Optional.empty() : column.valueAt(position);
    }

    private String name() {
        return dialect().quote(field.name());
    }

    private SqlDialect dialect() {
        return reading.session().dialect();
    }
}
