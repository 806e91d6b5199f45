package dev.hindsight.store.version;

import dev.hindsight.store.DimensionTables;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Some columns of a dimension's version rows as they were stored at a revision, each as something to select from.
 * Overwrites are left to {@link ShownVersions}.
 *
 * <p>A row that changes is copied to the past, with one exception. The usual change is that an open row, never changed
 * before, gets an end because another version follows it. That row only notes its {@code closed_revision}, and is read
 * as open at any revision before that one. A later change leaves the note, which then means nothing, since it is no
 * later than the row's {@code written_revision}.
 */
public final class StoredVersions {
    private final DimensionTables tables;
    private final List<String> columns;

    public StoredVersions(DimensionTables tables) {
        this(tables, tables.layout().storedColumns());
    }

    public StoredVersions(DimensionTables tables, List<String> columns) {
        this.tables = tables;
        this.columns = columns;
    }

    /** The rows of a revision, whatever is committed while they are read. */
    public String at(long revision) {
        return at(Long.toString(revision));
    }

    /** The rows of a revision that is given as SQL. */
    public String at(String revision) {
        return "(%s union all %s)".formatted(inVersionTable(revision), inReplaceable(tables.past(), revision));
    }

    /** The rows of a revision that have not been replaced since. */
    public String inVersionTable(String revision) {
        return where(tables.version(), revision, "true");
    }

    /** The rows of a revision that are in a table with a {@code replaced_revision}. */
    public String inReplaceable(String table, String revision) {
        return where(table, revision, "replaced_revision > " + revision);
    }

    /** The start of a statement that copies rows to the past. It calls them {@code stored}, and a join or a condition follows. */
    public String copyToPast(String replacedRevision) {
        List<String> kept =
                Stream.concat(Stream.of("closed_revision"), columns.stream()).toList();
        return "insert into %s (replaced_revision, %s) select %s, %s from %s stored"
                .formatted(
                        tables.past(),
                        String.join(", ", kept),
                        replacedRevision,
                        kept.stream().map(column -> "stored." + column).collect(Collectors.joining(", ")),
                        tables.version());
    }

    String latest() {
        return select(
                column -> column.equals("written_revision") ? "greatest(written_revision, closed_revision)" : column,
                tables.version());
    }

    /** A table's rows that were written by a revision, and meet a condition on the row {@code written}. */
    String where(String table, String revision, String condition) {
        return select(
                column -> valueAt(column).formatted(revision),
                "%s written where written_revision <= %s and %s".formatted(table, revision, condition));
    }

    private String select(UnaryOperator<String> value, String rows) {
        return columns.stream()
                .map(column -> value.apply(column) + " as " + column)
                .collect(Collectors.joining(", ", "(select ", " from " + rows + ")"));
    }

    private static String valueAt(String column) {
        return switch (column) {
            case "valid_to" -> "case when closed_revision > %s then 'infinity' else valid_to end";
            case "row_updated_at" -> "case when closed_revision > %s then null else row_updated_at end";
            case "written_revision" ->
                "greatest(written_revision, case when closed_revision <= %s then closed_revision end)";
            default -> column;
        };
    }
}
