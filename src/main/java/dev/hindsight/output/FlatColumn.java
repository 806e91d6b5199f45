package dev.hindsight.output;

import dev.hindsight.history.keys.VersionRow;
import dev.hindsight.model.definition.Cell;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.Presentation;
import dev.hindsight.model.definition.SystemColumn;
import dev.hindsight.model.time.Grain;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.time.TimeScale;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.store.Sql;
import dev.hindsight.store.VersionLayout;
import dev.hindsight.store.ZoneSql;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One column of a version's flat form, which CSV, filters and the SQL relations share.
 *
 * @param identity what identifies the column, even after a rename
 * @param sql its value in a row of the version table
 * @param value its value in a {@link VersionRow}
 */
public record FlatColumn(
        String identity, String name, ColumnType type, String sql, Function<VersionRow, @Nullable Object> value) {

    public boolean is(SystemColumn column) {
        return identity.equals(column.defaultName());
    }

    /** The flat columns, with {@code is_current} as of this moment. */
    public static List<FlatColumn> at(Definition definition, Instant moment) {
        Tick now = definition.timeScale().cut(moment);
        return of(definition, now, literal(now, definition));
    }

    /** The flat columns for a view, where {@code is_current} follows the database's clock. */
    public static List<FlatColumn> ofViews(Definition definition) {
        return of(definition, Tick.OPEN, nowSql(definition));
    }

    /** The SQL for the present at the dimension's grain. A date is a subquery, so that it is not worked out for each row. */
    public static String nowSql(Definition definition) {
        return definition.grain() == Grain.DAY
                ? "(select " + new ZoneSql(definition.timeZone()).localTimeOf("now()") + "::date)"
                : "now()";
    }

    public static String endOfTimeSql(Definition definition) {
        return literal(definition.shownEnd(Tick.OPEN), definition);
    }

    /** One step of the grain, to add to or take from a time. */
    public static String grainSql(Definition definition) {
        return definition.grain() == Grain.DAY
                ? "1"
                : "interval '" + definition.grain().micros() + " microseconds'";
    }

    private static List<FlatColumn> of(Definition definition, Tick now, String nowSql) {
        List<FlatColumn> columns = new ArrayList<>();
        for (Cell cell : definition.cells()) {
            int position = columns.size();
            String stored = VersionLayout.valueOf(cell, definition.timeZone());
            columns.add(new FlatColumn(
                    VersionLayout.identityOf(cell),
                    cell.flatName(),
                    cell.type(),
                    cell.type() == ColumnType.JSON ? stored + "::jsonb" : stored,
                    row -> row.version().cells().get(position)));
        }
        SystemColumn.ofVersions().forEach(column -> columns.add(generated(column, definition, now, nowSql)));
        return columns;
    }

    private static FlatColumn generated(SystemColumn column, Definition definition, Tick now, String nowSql) {
        record Form(ColumnType type, String sql, Function<VersionRow, @Nullable Object> value) {}
        TimeScale scale = definition.timeScale();
        ColumnType time = scale.validityType();
        String stored = column.defaultName();
        Form form = switch (column) {
            case SURROGATE_KEY ->
                new Form(ColumnType.INTEGER, stored, row -> row.surrogateKey().value());
            case VERSION_NUMBER ->
                new Form(ColumnType.INTEGER, stored, row -> row.version().number());
            case VALID_FROM ->
                new Form(time, stored, row -> scale.show(row.version().validFrom()));
            case VALID_TO ->
                new Form(
                        time,
                        shownEndSql(definition),
                        row -> show(definition.shownEnd(row.version().validTo()), scale));
            case IS_CURRENT ->
                new Form(
                        ColumnType.BOOLEAN,
                        VersionLayout.validAt(nowSql),
                        row -> row.version().isValidAt(now));
            case IS_DELETED ->
                new Form(
                        ColumnType.BOOLEAN,
                        "(deleted_at is not null)",
                        row -> row.version().isDeleted());
            case DELETED_AT -> new Form(time, stored, row -> show(row.version().deletedAt(), scale));
            case IS_INFERRED ->
                new Form(
                        ColumnType.BOOLEAN,
                        "(living_from is null)",
                        row -> row.version().isInferred());
            case ROW_ADDED_AT -> new Form(ColumnType.TIMESTAMP, stored, VersionRow::addedAt);
            case ROW_UPDATED_AT -> new Form(ColumnType.TIMESTAMP, stored, VersionRow::updatedAt);
            case ISSUED_KEY, SNAPSHOT_DATE -> throw new IllegalArgumentException("Not of a version: " + column);
        };
        return new FlatColumn(stored, definition.nameOf(column), form.type(), form.sql(), form.value());
    }

    private static String shownEndSql(Definition definition) {
        String earlier = definition.presentation().validTo() == Presentation.ValidTo.INCLUSIVE
                ? " - " + grainSql(definition)
                : "";
        return "(case when valid_to = 'infinity' then %s else valid_to%s end)"
                .formatted(endOfTimeSql(definition), earlier);
    }

    private static @Nullable Object show(@Nullable Tick tick, TimeScale scale) {
        return tick == null ? null : scale.show(tick);
    }

    private static String literal(@Nullable Tick tick, Definition definition) {
        TimeScale scale = definition.timeScale();
        return (tick == null ? "null" : "'" + scale.show(tick) + "'") + "::" + Sql.type(scale.validityType());
    }
}
