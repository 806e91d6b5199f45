package dev.hindsight.delivery.facts;

import dev.hindsight.delivery.facts.sql.FactDialect;
import dev.hindsight.delivery.rows.RelationColumn;
import dev.hindsight.delivery.rows.RelationRows;
import dev.hindsight.model.definition.Cell;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.HistoryRules;
import dev.hindsight.model.definition.Presentation;
import dev.hindsight.model.definition.SystemColumn;
import dev.hindsight.model.time.Grain;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.time.TimeScale;
import dev.hindsight.store.VersionLayout;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The conditions by which a target's table answers a lookup. It shows a version's end as the definition says, so these
 * undo that.
 *
 * @param name the table, or its stand-in, as SQL
 */
record KeysTable(FactDialect dialect, String name, RelationRows rows) {

    KeysTable named(String otherName) {
        return new KeysTable(dialect, otherName, rows);
    }

    Definition definition() {
        return rows.definition();
    }

    boolean hasHadMerges() {
        return rows.reading().dimension().hasHadMerges();
    }

    TimeScale scale() {
        return definition().timeScale();
    }

    RelationColumn columnOf(Column column) {
        return withIdentity(VersionLayout.identityOf(new Cell(column, Cell.Aspect.VALUE)));
    }

    RelationColumn columnOf(SystemColumn column) {
        return withIdentity(column.defaultName());
    }

    List<RelationColumn> businessKey() {
        return definition().keyColumns().stream().map(this::columnOf).toList();
    }

    /** The generated columns that decide a lookup, apart from the issued key. */
    List<RelationColumn> spanColumns() {
        return Stream.of(
                        SystemColumn.SURROGATE_KEY,
                        SystemColumn.VALID_FROM,
                        SystemColumn.VALID_TO,
                        SystemColumn.DELETED_AT)
                .map(this::columnOf)
                .toList();
    }

    /** The fields of an index that finds the version of these values at a time. */
    List<FactDialect.Field> indexOn(List<RelationColumn> columns) {
        return Stream.concat(columns.stream(), Stream.of(columnOf(SystemColumn.VALID_FROM)))
                .map(this::field)
                .toList();
    }

    FactDialect.Field field(RelationColumn column) {
        return new FactDialect.Field(dialect.quote(column.name()), column.type());
    }

    String of(String row, RelationColumn column) {
        return row + "." + dialect.quote(column.name());
    }

    String of(String row, SystemColumn column) {
        return of(row, columnOf(column));
    }

    /** A condition that the row is a version's own, and not a retired key's. */
    String isAVersion(String row) {
        return of(row, SystemColumn.ISSUED_KEY) + " = " + of(row, SystemColumn.SURROGATE_KEY);
    }

    /** A condition that the row is a version that has started by the time. */
    String hasStarted(String row, String time) {
        return "%s and %s <= %s".formatted(isAVersion(row), of(row, SystemColumn.VALID_FROM), time);
    }

    /** A condition that the time is before the end that the row shows. An open version lasts beyond that. */
    String isBeforeShownEnd(String row, String time) {
        String end = of(row, SystemColumn.VALID_TO);
        if (definition().presentation().validTo() == Presentation.ValidTo.EXCLUSIVE) {
            return "(%1$s is null or %2$s < %1$s)".formatted(end, time);
        }
        return scale().grain() == Grain.SECOND
                ? "(%1$s is null or %2$s - interval '1' second < %1$s)".formatted(end, time)
                : "(%1$s is null or %2$s <= %1$s)".formatted(end, time);
    }

    /** A condition that the row shows the end of time, as open versions do. */
    private String showsEndOfTime(String row) {
        Tick end = definition().shownEnd(Tick.OPEN);
        if (end == null) {
            return "false";
        }
        return of(row, SystemColumn.VALID_TO) + " = "
                + (scale().show(end) instanceof Instant time ? dialect.literal(time) : dialect.literal(end.date()));
    }

    /** A condition that the version has not ended by the time. One may really end at what the definition calls the end of time. */
    String hasNotEnded(String row, String time) {
        String sameMember = businessKey().stream()
                .map(column -> dialect.same(of("later", column), of(row, column)))
                .collect(Collectors.joining(" and "));
        String notClosed = definition().rules().onDelete() == HistoryRules.OnDelete.CLOSE
                ? of(row, SystemColumn.DELETED_AT) + " is null"
                : "true";
        return "(%s or (%s and %s and not exists (select 1 from %s later where %s and %s > %s)))"
                .formatted(
                        isBeforeShownEnd(row, time),
                        showsEndOfTime(row),
                        notClosed,
                        name,
                        sameMember,
                        of("later", SystemColumn.VALID_FROM),
                        of(row, SystemColumn.VALID_FROM));
    }

    private RelationColumn withIdentity(String identity) {
        return rows.columns().stream()
                .filter(column -> column.identity().equals(identity))
                .findFirst()
                .orElseThrow();
    }
}
