package dev.hindsight.lookup;

import dev.hindsight.model.Cell;
import dev.hindsight.model.Column;
import dev.hindsight.query.DimensionAtRevision;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.VersionLayout;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * The query that finds each fact's version. A hash join is quickest for many facts, but compares each fact with every
 * version of its member. So few facts, and dimensions with long histories, probe the index fact by fact.
 */
final class FactJoin {

    private static final int VERSIONS_WORTH_A_PROBE = 8;
    private static final int LONG_HISTORY = 32;

    private final DimensionAtRevision reading;
    private final DimensionTables tables;
    private final String columns;
    private final boolean timed;

    /** Without times, a fact gets its member's only version. */
    FactJoin(DimensionAtRevision reading, List<Column> included, boolean timed) {
        this.reading = reading;
        this.tables = reading.tables();
        this.timed = timed;
        this.columns = Stream.concat(
                        Stream.of("surrogate_key"),
                        included.stream().map(column -> VersionLayout.columnOf(new Cell(column, Cell.Aspect.VALUE))))
                .collect(Collectors.joining(", "));
    }

    /** Gives the fact's number, the surrogate key and the included columns. {@code %s} stands for the facts. */
    String sql(long facts, JdbcTemplate jdbc) {
        boolean probe = timed
                && tables.sharding().canProbeRowByRow()
                && (facts * VERSIONS_WORTH_A_PROBE < reading.dimension().lastSurrogateKey() || hasLongHistories(jdbc));
        return "select number, " + columns + " from %s " + (probe ? probe() : hashJoin()) + " order by number";
    }

    private boolean hasLongHistories(JdbcTemplate jdbc) {
        String sql = "select exists (select from " + tables.version() + " where version_number > " + LONG_HISTORY + ")";
        return Boolean.TRUE.equals(jdbc.queryForObject(sql, Boolean.class));
    }

    private String hashJoin() {
        return "join %s version on version.member_key = fact.member_key and %s"
                .formatted(
                        tables.versionsAt(reading.revision(), "member_key, valid_from, valid_to, " + columns),
                        timed ? VersionLayout.validAt("time") : "true");
    }

    /** The past is read only where the version table has no answer. */
    private String probe() {
        return """
                cross join lateral (
                    select %1$s from (
                        select valid_to, written_revision, %1$s from %2$s
                        where member_key = fact.member_key and valid_from <= time order by valid_from desc limit 1) latest
                    where valid_to > time and written_revision <= %4$d
                    union all
                    select %1$s from %3$s
                    where member_key = fact.member_key and %5$s and written_revision <= %4$d and replaced_revision > %4$d
                    limit 1) version
                """.formatted(
                        columns, tables.version(), tables.past(), reading.revision(), VersionLayout.validAt("time"));
    }
}
