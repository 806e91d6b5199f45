package dev.hindsight.store.facts;

import dev.hindsight.model.definition.Cell;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.time.TimeScale;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.model.value.SurrogateKey;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.Sql;
import dev.hindsight.store.SqlFragment;
import dev.hindsight.store.VersionLayout;
import dev.hindsight.store.version.ShownVersions;
import dev.hindsight.store.version.StoredVersions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The queries that join facts with versions. A hash join is quickest for many facts, but compares each fact with every
 * version of its member. So few facts, and dimensions with long histories, probe the index fact by fact.
 */
public final class FactJoin {

    public enum Timing {
        AT_EACH_FACTS_TIME,
        /** A fact gets its member's only version. */
        TIMELESS
    }

    /** A fact's key, with a value or null for each cell that was asked for. */
    public record Match(long fact, SurrogateKey key, List<@Nullable Object> included) {}

    private static final int VERSIONS_WORTH_A_PROBE = 8;
    private static final int LONG_HISTORY = 32;

    private final DimensionTables tables;
    private final TimeScale scale;
    private final ShownVersions shown;
    private final FactTable facts;
    private final Timing timing;

    public FactJoin(DimensionTables tables, FactTable facts, Timing timing) {
        this.tables = tables;
        this.scale = tables.scale();
        this.shown = new ShownVersions(tables);
        this.facts = facts;
        this.timing = timing;
    }

    /**
     * Hands over the facts that have a version, in their order.
     *
     * @param versionCount about how many versions the dimension has
     */
    public void forMatches(long revision, long versionCount, List<Cell> cells, Consumer<Match> matches) {
        if (facts.size() == 0) {
            return;
        }

        List<String> stored = Stream.concat(
                        Stream.of("member_key", "valid_from", "valid_to", "surrogate_key"),
                        cells.stream().flatMap(VersionLayout::storedColumnsOf))
                .toList();
        String values = cells.stream()
                .map(cell -> ", " + VersionLayout.valueOf(cell, scale.zone()))
                .collect(Collectors.joining());
        boolean probes = timing == Timing.AT_EACH_FACTS_TIME
                && tables.sharding().canProbeRowByRow()
                && (facts.size() * VERSIONS_WORTH_A_PROBE < versionCount || hasLongHistories());
        SqlFragment query = SqlFragment.format(
                "select number, surrogate_key%s from %s %s order by number",
                values, facts.relation(), probes ? probe(revision, stored, cells) : hashJoin(revision, stored, cells));
        tables.takeRows(query, facts.size(), row -> {
            List<@Nullable Object> attributes = new ArrayList<>(cells.size());
            for (Cell cell : cells) {
                attributes.add(Sql.read(row, 3 + attributes.size(), cell.type()));
            }
            matches.accept(new Match(row.getLong(1), new SurrogateKey(row.getLong(2)), attributes));
            return true;
        });
    }

    /** Hands over each member that has no real version, with the time of its earliest fact that misses, if facts have times. */
    public void forMembersToInfer(BiConsumer<MemberKey, Optional<Tick>> members) {
        if (facts.size() == 0) {
            return;
        }
        tables.forEachNarrowRow(
                SqlFragment.format(
                        """
                with earliest as (select member_key, min(time) as time from %s where %s group by member_key)
                select member_key, time from earliest
                except
                select member_key, time from earliest join %s using (member_key) where living_from is not null or %s
                """,
                        facts.relation(),
                        timing == Timing.TIMELESS ? "true" : "time is not null",
                        tables.version(),
                        validAtFactsTime()),
                row -> members.accept(
                        new MemberKey(row.getBytes(1)), Optional.ofNullable(Sql.readTick(row, 2, scale))));
    }

    private boolean hasLongHistories() {
        return tables.exists(
                SqlFragment.format("select from %s where version_number > %s", tables.version(), LONG_HISTORY));
    }

    private String validAtFactsTime() {
        return timing == Timing.TIMELESS ? "true" : VersionLayout.validAt("time");
    }

    private String hashJoin(long revision, List<String> columns, List<Cell> cells) {
        String stored = new StoredVersions(tables, columns).at(revision);
        return "join %s version on version.member_key = fact.member_key and %s"
                .formatted(
                        shown.mayCoverAny(cells)
                                ? shown.forAnyQueryAt(Long.toString(revision), stored, columns)
                                : stored,
                        validAtFactsTime());
    }

    /** The past is read only where the version table has no answer. */
    private String probe(long revision, List<String> columns, List<Cell> cells) {
        var versions = new StoredVersions(tables, columns);
        String at = Long.toString(revision);
        String stored = """
                (select * from (
                     select * from %s standing
                     where member_key = fact.member_key and valid_from <= time order by valid_from desc limit 1) latest
                 where valid_to > time
                 union all
                 select * from %s past where member_key = fact.member_key and %s
                 limit 1)
                """.formatted(
                        versions.inVersionTable(at), versions.inReplaceable(tables.past(), at), validAtFactsTime());
        return "cross join lateral %s version"
                .formatted(shown.mayCoverAny(cells) ? shown.at(revision, stored, columns) : stored);
    }
}
