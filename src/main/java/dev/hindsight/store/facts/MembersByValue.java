package dev.hindsight.store.facts;

import dev.hindsight.history.merge.GroupTimeline;
import dev.hindsight.model.definition.Cell;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.KeyCodec;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.Sql;
import dev.hindsight.store.SqlFragment;
import dev.hindsight.store.VersionLayout;
import dev.hindsight.store.merge.Groups;
import dev.hindsight.store.version.ShownVersions;
import dev.hindsight.store.version.ValueSearch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds facts' members by the values that other columns than the key show at each fact's time. */
public final class MembersByValue implements UnaryOperator<List<Fact>> {

    private record Match(MemberKey member, MemberKey survivor) {}

    private static final int MEMBERS_AT_A_TIME = 10_000;

    /** Stands for the time of a fact that has none, and so takes any version. */
    private static final Tick ANY_TIME = new Tick(Long.MIN_VALUE);

    private final DimensionTables tables;
    private final long revision;
    private final List<Cell> cells;
    private final KeyCodec values;
    private final ValueSearch search;
    private final Groups groups;

    /** The tables must be on the connection of a transaction. */
    public MembersByValue(DimensionTables tables, long revision, List<Column> columns) {
        this.tables = tables;
        this.revision = revision;
        cells = columns.stream()
                .map(column -> new Cell(column, Cell.Aspect.VALUE))
                .toList();
        values = new KeyCodec(columns);
        search = new ValueSearch(tables, columns);
        groups = new Groups(tables, revision);
    }

    /** Gives the facts that have a member, each with that member's key. It refuses a fact that members of several groups match. */
    @Override
    public List<Fact> apply(List<Fact> facts) {
        Map<MemberKey, NavigableMap<Tick, @Nullable Match>> wanted = new HashMap<>();
        facts.forEach(fact ->
                wanted.computeIfAbsent(fact.member(), any -> new TreeMap<>()).put(timeOf(fact), null));

        List<MemberKey> candidates = new ArrayList<>();
        search.forCandidates(
                wanted.keySet().stream()
                        .map(each -> List.<Object>copyOf(values.decode(each)))
                        .toList(),
                revision,
                member -> {
                    candidates.add(member);
                    if (candidates.size() == MEMBERS_AT_A_TIME) {
                        match(candidates, wanted);
                        candidates.clear();
                    }
                });
        match(candidates, wanted);

        return facts.stream()
                .flatMap(fact -> Stream.ofNullable(Objects.requireNonNull(wanted.get(fact.member()))
                                .get(timeOf(fact)))
                        .map(match -> fact.of(match.member())))
                .toList();
    }

    private void match(List<MemberKey> candidates, Map<MemberKey, NavigableMap<Tick, @Nullable Match>> wanted) {
        Map<MemberKey, MemberKey> survivors = groups.survivorsOf(candidates);
        String shown = cells.stream()
                .map(cell -> VersionLayout.valueOf(cell, tables.scale().zone()))
                .collect(Collectors.joining(", "));
        String versions = ShownVersions.ofNamedMembers(tables).at(revision);
        tables.forEachRow(
                candidates,
                keys -> SqlFragment.format(
                        "select member_key, valid_from, valid_to, %s from %s version where member_key = any (%s)",
                        shown, versions, keys),
                row -> {
                    List<@Nullable Object> own = new ArrayList<>();
                    for (Cell cell : cells) {
                        own.add(Sql.read(row, 4 + own.size(), cell.type()));
                    }
                    MemberKey value = values.memberOf(own);
                    NavigableMap<Tick, @Nullable Match> times = wanted.get(value);
                    if (value != null && times != null) {
                        var member = new MemberKey(row.getBytes(1));
                        var match = new Match(member, survivors.getOrDefault(member, member));
                        times.headMap(ANY_TIME, true)
                                .replaceAll((time, earlier) -> better(earlier, match, value, time));
                        times.subMap(
                                        Objects.requireNonNull(Sql.readTick(row, 2, tables.scale())),
                                        Objects.requireNonNull(Sql.readTick(row, 3, tables.scale())))
                                .replaceAll((time, earlier) -> better(earlier, match, value, time));
                    }
                });
    }

    private Match better(@Nullable Match one, Match other, MemberKey value, Tick time) {
        if (one != null && !one.survivor().equals(other.survivor())) {
            var keys = new KeyCodec(tables.definition());
            throw ErrorCode.AMBIGUOUS_MATCH.problem(
                    "Members %s and %s both have the value %s%s, so a fact with it has no one key. If they are one thing, merge them. Otherwise mend the wrong one, or match by more columns."
                            .formatted(
                                    Excerpt.quoted(keys.describe(one.member())),
                                    Excerpt.quoted(keys.describe(other.member())),
                                    Excerpt.quoted(values.describe(value)),
                                    time.equals(ANY_TIME)
                                            ? ""
                                            : " at " + tables.scale().show(time)));
        }
        return one == null || GroupTimeline.orderOfMembers(other.survivor()).compare(other.member(), one.member()) < 0
                ? other
                : one;
    }

    private static Tick timeOf(Fact fact) {
        return Objects.requireNonNullElse(fact.time(), ANY_TIME);
    }
}
