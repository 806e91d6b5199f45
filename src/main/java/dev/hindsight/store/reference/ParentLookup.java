package dev.hindsight.store.reference;

import dev.hindsight.history.keys.VersionRow;
import dev.hindsight.model.definition.Cell;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.KeyCodec;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.time.TimeScale;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.Sql;
import dev.hindsight.store.SqlFragment;
import dev.hindsight.store.VersionLayout;
import dev.hindsight.store.facts.Fact;
import dev.hindsight.store.facts.GroupFallback;
import dev.hindsight.store.merge.Groups;
import dev.hindsight.store.version.ShownVersions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the members whose versions a lookup gives at one time and revision. No statement joins across shards. */
public final class ParentLookup {

    /**
     * The member whose version a lookup gives.
     *
     * @param parentKey what that version's own reference names, if one was asked for
     */
    public record Found(
            MemberKey member, boolean isReal, @Nullable MemberKey parentKey) {}

    /** PostgreSQL cannot index a longer key, so no member has one. */
    private static final int LONGEST_KEY = 3000;

    private final DimensionTables tables;
    private final long revision;
    private final Tick time;
    private final List<Column> onward;
    private final KeyCodec keys;
    private final UnaryOperator<List<Fact>> fallback;
    private final Remembered<Optional<Found>> known;

    /**
     * Makes a lookup that remembers its answers, up to a weight.
     *
     * @param onward the columns of the dimension's reference to itself, or none
     */
    public ParentLookup(
            DimensionTables tables,
            long revision,
            boolean hasHadMerges,
            Instant time,
            List<Column> onward,
            long maxWeight) {
        this.tables = tables;
        this.revision = revision;
        this.time = tables.scale().cut(time);
        this.onward = onward;
        keys = new KeyCodec(tables.definition());
        fallback = hasHadMerges ? new GroupFallback(new Groups(tables, revision)) : any -> List.of();
        known = new Remembered<>(maxWeight);
    }

    /** The key that a child's version has in a reference's columns. There is none if any of them is null or blank. */
    public @Nullable MemberKey keyIn(VersionRow child, int[] positions) {
        return keyOf(IntStream.of(positions)
                .<@Nullable Object>mapToObj(child.version().cells()::get)
                .toList());
    }

    /** Takes note of a valid version that was read anyway. */
    public Found learn(VersionRow row, int[] onwardPositions) {
        Found found = found(row.member(), !row.version().isInferred(), keyIn(row, onwardPositions));
        known.put(row.member(), Optional.of(found));
        return found;
    }

    public boolean knows(MemberKey key) {
        return known.get(key) != null;
    }

    public Optional<Found> find(MemberKey key) {
        return Objects.requireNonNullElseGet(
                known.get(key), () -> Optional.ofNullable(findAll(Set.of(key)).get(key)));
    }

    /** Leaves out the keys that a lookup misses. */
    public Map<MemberKey, Found> findAll(Set<MemberKey> wanted) {
        Map<MemberKey, Found> found = new HashMap<>();
        List<MemberKey> unknown = new ArrayList<>();
        for (MemberKey key : wanted) {
            Optional.ofNullable(known.get(key))
                    .ifPresentOrElse(
                            answer -> answer.ifPresent(parent -> found.put(key, parent)), () -> unknown.add(key));
        }
        found.putAll(ownVersions(unknown));
        found.putAll(throughMerges(
                unknown.stream().filter(key -> !found.containsKey(key)).toList()));
        unknown.forEach(key -> known.put(key, Optional.ofNullable(found.get(key))));
        return found;
    }

    private Map<MemberKey, Found> throughMerges(List<MemberKey> missed) {
        if (missed.isEmpty()) {
            return Map.of();
        }
        List<Fact> moved = fallback.apply(IntStream.range(0, missed.size())
                .mapToObj(number -> new Fact(number, missed.get(number), time))
                .toList());
        Map<MemberKey, Found> versions =
                ownVersions(moved.stream().map(Fact::member).collect(Collectors.toSet()));
        return moved.stream()
                .filter(fact -> versions.containsKey(fact.member()))
                .collect(Collectors.toMap(
                        fact -> missed.get((int) fact.number()),
                        fact -> Objects.requireNonNull(versions.get(fact.member()))));
    }

    private Map<MemberKey, Found> ownVersions(Collection<MemberKey> members) {
        TimeScale scale = tables.scale();
        String values = onward.stream()
                .map(column -> ", " + VersionLayout.valueOf(new Cell(column, Cell.Aspect.VALUE), scale.zone()))
                .collect(Collectors.joining());
        Map<MemberKey, Found> found = new HashMap<>();
        tables.forEachRow(
                members,
                some -> SqlFragment.format(
                        "select member_key, living_from is not null %s from %s version where member_key = any (%s) and %s",
                        values,
                        ShownVersions.ofNamedMembers(tables).at(revision),
                        some,
                        SqlFragment.validAt(scale.startOf(time), scale)),
                row -> {
                    List<@Nullable Object> parentKey = new ArrayList<>();
                    for (Column column : onward) {
                        parentKey.add(Sql.read(row, 3 + parentKey.size(), column.type()));
                    }
                    var member = new MemberKey(row.getBytes(1));
                    found.put(member, found(member, row.getBoolean(2), keyOf(parentKey)));
                });
        return found;
    }

    private @Nullable MemberKey keyOf(List<@Nullable Object> values) {
        return values.isEmpty() || values.stream().anyMatch(KeyCodec::isBlank) ? null : keys.memberOf(values);
    }

    private static Found found(MemberKey member, boolean isReal, @Nullable MemberKey parentKey) {
        return new Found(
                member, isReal, parentKey == null || parentKey.bytes().length > LONGEST_KEY ? null : parentKey);
    }
}
