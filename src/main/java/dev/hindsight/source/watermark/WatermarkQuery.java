package dev.hindsight.source.watermark;

import dev.hindsight.catalog.StoredJson;
import dev.hindsight.remote.read.RemoteRows;
import dev.hindsight.remote.read.RemoteSession;
import dev.hindsight.remote.read.RemoteSql;
import dev.hindsight.remote.read.ResultField;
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
record WatermarkQuery(OpenSource source, SourceRelation relation, ResultField field, WatermarkColumn column) {

    static WatermarkQuery of(Watermark watermark, OpenSource source) throws SQLException {
        SourceRelation relation = source.relation();
        ResultField field = relation.require("watermark.column", watermark.column());
        return new WatermarkQuery(source, relation, field, WatermarkColumn.of(watermark, field, source));
    }

    /**
     * The rows from a position on. A row without a value is always read, as the oldest, since nothing tells when it
     * changed.
     */
    RemoteRows rowsFrom(BigDecimal start) throws SQLException {
        RemoteSql select = selectFrom("*", start);
        if (valueAt(start).isPresent()) {
            select = select.followedBy("or " + name() + " is null");
        } else if (!source.choosesAmongDuplicates()) {
            return source.open(select);
        }
        List<ResultField> order = Stream.concat(Stream.of(field), relation.primaryKey().stream())
                .distinct()
                .toList();
        return source.open(select.followedBy("order by case when %s is null then 0 else 1 end, %s"
                .formatted(name(), session().namesOf(order))));
    }

    /** Reads only these fields, of the rows from a position on. */
    RemoteRows fieldsFrom(List<ResultField> fields, BigDecimal start) throws SQLException {
        return source.open(selectFrom(session().namesOf(fields), start));
    }

    /** The highest number in the column, or this one if there is none higher. */
    BigDecimal highestFrom(BigDecimal position) throws SQLException {
        // NaN and the infinities are the numbers that do not cancel themselves out.
        RemoteRows highest = source.open(selectFrom("max(" + name() + ")", position)
                .followedBy("%s %s - %<s = 0".formatted(valueAt(position).isPresent() ? "and" : "where", name())));
        return highest.next()
                ? column.positionOf(highest.cell(field.at(1)).get()).orElse(position)
                : position;
    }

    /** Whether the column takes its numbers from a sequence with a cache. That can be told only of a table. */
    boolean isFromCachedSequence() throws SQLException {
        return field.isExactNumber()
                && relation instanceof SourceRelation.Table table
                && source.session().isFromCachedSequence(table.table(), field);
    }

    /** Identifies the positions that can be compared with this query's. */
    WatermarkStore.Scale scale() {
        SourceDefinition declared = source.run().source().definition();
        // A table that was read for its members has all its merges still to give.
        String identity = StoredJson.write(Arrays.asList(
                        declared.connection(), declared.table(), declared.query(), field.name(), column.kind()))
                + (declared.pullsMerges() ? " merges" : "");
        return new WatermarkStore.Scale(
                source.dimension(), source.run(), UUID.nameUUIDFromBytes(identity.getBytes(StandardCharsets.UTF_8)));
    }

    private RemoteSql selectFrom(String expressions, BigDecimal start) {
        RemoteSql select = relation.selectToFilter(expressions);
        return valueAt(start)
                .map(value -> select.followedBy(
                        "where %s >= %s".formatted(name(), session().parameterFor(field)), value))
                .orElse(select);
    }

    private Optional<Object> valueAt(BigDecimal position) {
        return position.compareTo(WatermarkProgress.BEGINNING) <= 0 ? Optional.empty() : column.valueAt(position);
    }

    private String name() {
        return session().quote(field.name());
    }

    RemoteSession session() {
        return source.session();
    }
}
