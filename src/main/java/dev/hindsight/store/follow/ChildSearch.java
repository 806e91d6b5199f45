package dev.hindsight.store.follow;

import dev.hindsight.model.definition.Cell;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.KeyCodec;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.platform.Tuning;
import dev.hindsight.platform.sort.ExternalSorter;
import dev.hindsight.platform.sort.MemberCursor;
import dev.hindsight.platform.sort.MemberRecord;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.Sql;
import dev.hindsight.store.SqlFragment;
import dev.hindsight.store.VersionLayout;
import dev.hindsight.store.erasure.FormerValues;
import dev.hindsight.store.version.ShownVersions;
import dev.hindsight.store.version.ValueSearch;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the members whose reference names one of some parents. It may hand over others too, in any order and more than once. */
public final class ChildSearch {

    private static final int PARENTS_AT_A_TIME = 10_000;

    private final DimensionTables tables;
    private final List<Column> columns;
    private final List<Column> parentKey;
    private final Tuning tuning;

    /**
     * @param tables the child's
     * @param columns the reference's
     */
    public ChildSearch(DimensionTables tables, List<Column> columns, Definition parent, Tuning tuning) {
        this.tables = tables;
        this.columns = columns;
        this.tuning = tuning;
        parentKey = parent.keyColumns();
    }

    /** Builds the indexes by which the dimension's members are found from their parents. */
    public static void index(DimensionTables tables) {
        Definition definition = tables.definition();
        definition
                .followedReferences()
                .forEach(reference -> new ValueSearch(tables, definition.columnsOf(reference)).index());
    }

    /** Finds those that name one of the parents at a revision, or at any later one. */
    public void find(MemberCursor parents, long revision, Consumer<MemberKey> children) {
        if (!holdsKeysAsTheyAre()) {
            scan(parents, revision, children);
            return;
        }
        var codec = new KeyCodec(parentKey);
        var search = new ValueSearch(tables, columns);
        while (parents.peek() != null) {
            List<List<Object>> keys = parents.nextMembers(PARENTS_AT_A_TIME).stream()
                    .map(codec::decode)
                    .filter(key -> !key.contains(null))
                    .map(key -> key.stream().map(Objects::requireNonNull).toList())
                    .toList();
            search.forCandidates(keys, revision, children);
        }
    }

    /**
     * Adds a record for each parent that a member named at any revision, with that member's key as its payload. Only those of
     * the given parents are sure to be there. An index matches a key's parts one by one, so a key of several takes reading all members.
     */
    public void addEverNamed(MemberCursor parents, ExternalSorter byParent) {
        if (columns.size() == 1 && holdsKeysAsTheyAre()) {
            try (var children = new ExternalSorter(tuning)) {
                find(parents, 0, children::add);
                var cell = new Cell(columns.get(0), Cell.Aspect.VALUE);
                children.sorted()
                        .forChunks(
                                tuning.chunkMembers(),
                                some -> new FormerValues(tables)
                                        .forStored(cell, some, (child, value) -> add(child, List.of(value), byParent)));
            }
        } else if (parents.peek() != null) {
            addAllSince(0, byParent);
        }
    }

    /** No index finds the spellings that a parent's {@code letterCase} makes into one key. */
    private boolean holdsKeysAsTheyAre() {
        return IntStream.range(0, columns.size())
                .allMatch(part -> parentKey.get(part).letterCase() == null
                        || parentKey.get(part).letterCase() == columns.get(part).letterCase());
    }

    private void scan(MemberCursor parents, long revision, Consumer<MemberKey> children) {
        if (parents.peek() == null) {
            return;
        }
        try (var byParent = new ExternalSorter(tuning)) {
            addAllSince(revision, byParent);
            byParent.sorted().filter(child -> parents.reaches(child.member())).stream()
                    .forEach(child -> children.accept(new MemberKey(child.payload())));
        }
    }

    private void addAllSince(long revision, ExternalSorter byParent) {
        var shown = new ShownVersions(tables);
        addAll(shown.latestForAnyQuery() + " version", byParent);
        shown.formerStates()
                .forEach(states -> addAll(states + " version where replaced_revision > " + revision, byParent));
    }

    private void addAll(String rows, ExternalSorter byParent) {
        String values = columns.stream()
                .map(column -> VersionLayout.valueOf(
                        new Cell(column, Cell.Aspect.VALUE), tables.scale().zone()))
                .collect(Collectors.joining(", "));
        tables.takeRows(SqlFragment.format("select member_key, %s from %s", values, rows), Long.MAX_VALUE, row -> {
            List<@Nullable Object> key = new ArrayList<>();
            for (Column column : columns) {
                key.add(Sql.read(row, 2 + key.size(), column.type()));
            }
            add(new MemberKey(row.getBytes(1)), key, byParent);
            return true;
        });
    }

    private void add(MemberKey child, List<@Nullable Object> key, ExternalSorter byParent) {
        MemberKey parent = new KeyCodec(parentKey).memberOf(key);
        if (parent != null) {
            byParent.add(new MemberRecord(parent, child.bytes()));
        }
    }
}
