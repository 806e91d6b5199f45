package dev.hindsight.store.follow;

import dev.hindsight.history.follow.ParentVersion;
import dev.hindsight.history.merge.VersionSpan;
import dev.hindsight.model.definition.Cell;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.time.TimeScale;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.model.value.Values;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.Sql;
import dev.hindsight.store.SqlFragment;
import dev.hindsight.store.VersionLayout;
import dev.hindsight.store.change.ValueInterner;
import dev.hindsight.store.merge.Groups;
import dev.hindsight.store.version.ShownVersions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads parents' versions at one revision, with the values that some of a child's columns follow. */
public final class ParentVersions {

    private final DimensionTables tables;
    private final long revision;
    private final Optional<ForeseenVersions> foreseen;
    private final List<Column> following;
    private final ValueInterner interner;

    /**
     * @param tables the parent's
     * @param following the child's columns. While a definition is previewed, the parent's tables may lack their sources, or have
     *     them as narrower types.
     */
    public ParentVersions(
            DimensionTables tables, long revision, Optional<ForeseenVersions> foreseen, List<Column> following) {
        this.tables = tables;
        this.revision = revision;
        this.foreseen = foreseen;
        this.following = following;
        interner = new ValueInterner(tables.hugeValues());
    }

    /** Each member's versions in time order, or nothing if they weigh more than {@code maxWeight}. */
    public Optional<Map<MemberKey, List<ParentVersion>>> read(List<MemberKey> members, long maxWeight) {
        Map<MemberKey, List<ParentVersion>> versions = new LinkedHashMap<>();
        var room = new AtomicLong(maxWeight);
        Predicate<ParentVersion> take = version -> {
            Objects.requireNonNull(versions.get(version.span().member())).add(version);
            return room.addAndGet(-version.weight()) >= 0;
        };
        List<MemberKey> stored = new ArrayList<>();
        for (MemberKey member : members) {
            versions.put(member, new ArrayList<>(2));
            Optional<List<ParentVersion>> previewed = foreseen.flatMap(all -> foreseenOf(member, all));
            if (previewed.isEmpty()) {
                stored.add(member);
            } else if (!previewed.get().stream().allMatch(take)) {
                return Optional.empty();
            }
        }
        if (!takeStored(stored, take)) {
            return Optional.empty();
        }
        versions.values()
                .forEach(own ->
                        own.sort(Comparator.comparing(version -> version.span().from())));
        return Optional.of(versions);
    }

    private Optional<List<ParentVersion>> foreseenOf(MemberKey member, ForeseenVersions all) {
        return all.of(member)
                .map(found -> found.versions().stream()
                        .map(version -> {
                            @Nullable Object[] values = new Object[following.size()];
                            Arrays.setAll(
                                    values,
                                    place -> version.values()
                                            .get(all.columnIds()
                                                    .indexOf(
                                                            following.get(place).sourceId())));
                            return adopted(version.span(), values);
                        })
                        .toList());
    }

    private boolean takeStored(List<MemberKey> members, Predicate<ParentVersion> take) {
        TimeScale scale = tables.scale();
        List<Optional<Column>> sources = following.stream()
                .map(column -> tables.definition().column(column.sourceId()))
                .toList();
        String values = sources.stream()
                .map(source -> source.map(
                                column -> VersionLayout.valueOf(new Cell(column, Cell.Aspect.VALUE), scale.zone()))
                        .orElse("null"))
                .collect(Collectors.joining(", "));
        String rows = ShownVersions.ofNamedMembers(tables).at(revision);
        return tables.takeRows(
                members,
                keys -> SqlFragment.format(
                        "select member_key, surrogate_key, valid_from, valid_to, %s from %s version where member_key = any (%s)",
                        values, rows, keys),
                row -> {
                    @Nullable Object[] found = new Object[sources.size()];
                    for (int place = 0; place < found.length; place++) {
                        found[place] = Sql.read(
                                row,
                                5 + place,
                                sources.get(place).map(Column::type).orElse(ColumnType.TEXT));
                    }
                    return take.test(adopted(Groups.readSpan(row, scale), found));
                });
    }

    private ParentVersion adopted(VersionSpan span, @Nullable Object[] values) {
        for (int place = 0; place < values.length; place++) {
            Object value = values[place];
            values[place] = value == null
                    ? null
                    : following.get(place).adopt(value, tables.scale().zone());
        }
        interner.share(values);
        return new ParentVersion(span, new Values(values));
    }
}
