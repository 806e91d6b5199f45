package dev.hindsight.store.version;

import dev.hindsight.model.definition.Cell;
import dev.hindsight.model.definition.CellSet;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.VersionLayout;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A dimension's version rows as users see them, each as something to select from: the stored rows, with their members'
 * overwrites laid over them.
 *
 * <p>A Type 1 value is the same in all of a member's versions. When it changes, one row goes into the overwrite table, and
 * the versions stay as they are. That row says which cells it covers, since a redefinition can change which are shared.
 */
public final class ShownVersions {

    /** The {@code replaced_revision} of a row that still stands. */
    public static final long NEVER = Long.MAX_VALUE;

    /**
     * Replaced overwrites are indexed by member and by this expression. A B-tree stores equal keys once, so an entry takes six bytes
     * instead of forty, and a search by revision still passes over few rows.
     */
    public static final String ERA = "(replaced_revision / 32)";

    private final DimensionTables tables;
    private final VersionLayout layout;
    private final StoredVersions stored;
    private final CellSet everShared;
    private final boolean probesLaterally;

    public ShownVersions(DimensionTables tables) {
        this(tables, /* probesLaterally= */ true);
    }

    private ShownVersions(DimensionTables tables, boolean probesLaterally) {
        this.tables = tables;
        this.probesLaterally = probesLaterally;
        layout = tables.layout();
        stored = new StoredVersions(tables);
        everShared = tables.everSharedCells();
    }

    /** The rows for queries that name their members. Citus sends a lateral join to every shard, and a plain one to theirs alone. */
    public static ShownVersions ofNamedMembers(DimensionTables tables) {
        return new ShownVersions(tables, !tables.sharding().isSharded());
    }

    /** Whether any overwrite can cover one of these cells. */
    public boolean mayCoverAny(List<Cell> cells) {
        return cells.stream().anyMatch(everShared::contains);
    }

    private boolean mayHaveOverwrites() {
        return !everShared.isEmpty();
    }

    /** The latest rows, for a query that reads them in key order or by member. */
    public String latest() {
        return mayHaveOverwrites()
                ? select(layout.storedColumns(), stored.latest(), probe(tables.standingOverwrites(), "true"))
                : stored.latest();
    }

    /** The latest rows with the column {@code is_overwritten}, which tells whether the row's member has an overwrite standing. */
    public String latestForWriter() {
        return mayHaveOverwrites()
                ? "(select %s, overwrite.member_key is not null as is_overwritten from %s stored %s)"
                        .formatted(
                                shown(layout.storedColumns()),
                                stored.latest(),
                                probe(tables.standingOverwrites(), "true"))
                : "(select *, false as is_overwritten from %s stored)".formatted(stored.latest());
    }

    /** The rows of a revision, whatever is committed while they are read. */
    public String at(long revision) {
        return at(revision, stored.at(revision), layout.storedColumns());
    }

    /** Some columns of stored rows that stood at a revision. The rows must have their member's key too. */
    public String at(long revision, String storedRows, List<String> columns) {
        return mayHaveOverwrites()
                ? select(columns, storedRows, probe(tables.overwrites(), stoodAt(revision)))
                : storedRows;
    }

    /** The latest rows, for any query. PostgreSQL leaves the join out of one that reads no shared cell. */
    public String latestForAnyQuery() {
        return mayHaveOverwrites()
                ? select(layout.storedColumns(), stored.latest(), join(tables.standingOverwrites()))
                : stored.latest();
    }

    /** Some columns of the stored rows of a revision, which is given as SQL, for any query. */
    public String forAnyQueryAt(String revision, String storedRows, List<String> columns) {
        String overwrites = "(select * from %1$s where written_revision <= %2$s and replaced_revision > %2$s)"
                .formatted(tables.overwrites(), revision);
        return mayHaveOverwrites() ? select(columns, storedRows, join(overwrites)) : storedRows;
    }

    /** The rows that stood at one of two revisions, but not at both. */
    public String changedBetween(long since, long revision) {
        String orOverwritten = mayHaveOverwrites()
                ? " or exists (select from %s where member_key = written.member_key and written_revision > %d and %s)"
                        .formatted(tables.overwrites(), since, stoodAt(revision))
                : "";
        String showsAChange = "closed_revision between %d and %d%s".formatted(since + 1, revision, orOverwritten);
        String came = "(written_revision > %d or %s)".formatted(since, showsAChange);
        String went = "(replaced_revision <= %d or %s)".formatted(revision, showsAChange);
        return Stream.of(
                        changed(tables.version(), revision, came),
                        changed(tables.past(), revision, "replaced_revision > " + revision + " and " + came),
                        changed(tables.version(), since, "(" + showsAChange + ")"),
                        changed(tables.past(), since, "replaced_revision > " + since + " and " + went))
                .collect(Collectors.joining(" union all ", "(", ")"));
    }

    /**
     * Every set of values with which a row was once shown and is no longer, with its {@code replaced_revision}. A stored
     * row has one under each overwrite of its time, and one before the first.
     */
    public List<String> formerStates() {
        String columns = String.join(", ", layout.storedColumns());
        return Stream.of(
                        "(select %s, %d as replaced_revision from %s)".formatted(columns, NEVER, tables.version()),
                        tables.past())
                .flatMap(rows -> Stream.of(
                        """
                        select %s, least(stored.replaced_revision, overwrite.replaced_revision) as replaced_revision
                        from %s stored join %s overwrite on overwrite.member_key = stored.member_key
                        """.formatted(shown(layout.storedColumns()), rows, tables.overwrites()),
                        """
                        select %s, least(replaced_revision, (
                            select min(written_revision) from %s
                            where member_key = stored.member_key and replaced_revision > stored.written_revision)) as replaced_revision
                        from %s stored
                        """.formatted(columns, tables.overwrites(), rows)))
                .map(states ->
                        "(select * from (%s) state where written_revision < replaced_revision and replaced_revision < %d)"
                                .formatted(states, NEVER))
                .toList();
    }

    /** SQL for the value that a stored column shows, in a query of the rows {@code stored} and {@code overwrite}. */
    public String shown(String column) {
        Optional<Cell> coverable = layout.cellIn(column).filter(everShared::contains);
        if (coverable.isPresent()) {
            return "case when %2$s then overwrite.%1$s else stored.%1$s end".formatted(column, covers(coverable.get()));
        }
        return switch (column) {
            case "written_revision" -> "greatest(stored.written_revision, overwrite.written_revision)";
            case "row_updated_at" ->
                "case when overwrite.written_revision > stored.written_revision then overwrite.overwritten_at else stored.row_updated_at end";
            default -> "stored." + column;
        };
    }

    /** SQL for whether the row {@code overwrite} covers a cell. */
    public static String covers(Cell cell) {
        int bit = CellSet.bitOf(cell);
        return "case when length(overwrite.covered) > %d then get_bit(overwrite.covered, %d) = 1 end"
                .formatted(bit / Byte.SIZE, bit);
    }

    private String changed(String table, long revision, String condition) {
        return at(revision, stored.where(table, Long.toString(revision), condition), layout.storedColumns());
    }

    private String select(List<String> columns, String storedRows, String overwrite) {
        return "(select %s from %s stored %s)".formatted(shown(columns), storedRows, overwrite);
    }

    private String shown(List<String> columns) {
        return columns.stream().map(column -> shown(column) + " as " + column).collect(Collectors.joining(", "));
    }

    private static String join(String overwrites) {
        return "left join " + overwrites + " overwrite on overwrite.member_key = stored.member_key";
    }

    /** The lateral join's limit keeps PostgreSQL from a merge join, which would read the overwrites from the start for each page. */
    private String probe(String overwrites, String condition) {
        return probesLaterally
                ? "left join lateral (select * from %s where member_key = stored.member_key and %s limit 1) overwrite on true"
                        .formatted(overwrites, condition)
                : join("(select * from %s where %s)".formatted(overwrites, condition));
    }

    private static String stoodAt(long revision) {
        return "written_revision <= %1$d and replaced_revision > %1$d and %2$s >= %3$s"
                .formatted(revision, ERA, ERA.replace("replaced_revision", Long.toString(revision)));
    }
}
