package dev.hindsight.maintenance;

import dev.hindsight.catalog.Effect;
import dev.hindsight.catalog.Turn;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.KeyCodec;
import dev.hindsight.model.definition.LetterCase;
import dev.hindsight.model.definition.Reference;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.model.value.Patch;
import dev.hindsight.platform.Closing;
import dev.hindsight.platform.Tuning;
import dev.hindsight.platform.sort.ExternalSorter;
import dev.hindsight.platform.sort.MemberCursor;
import dev.hindsight.recompute.Recomputer;
import dev.hindsight.recompute.work.WorkList;
import dev.hindsight.store.erasure.FormerValues;
import dev.hindsight.store.follow.ChildSearch;
import dev.hindsight.store.journal.Journal;
import dev.hindsight.store.journal.MemoPages;
import dev.hindsight.store.merge.MergeRows;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Takes what is erased from a dimension out of its followers. A follower's old rows do not say which parent gave a value. So each
 * member that ever had an erased parent loses, from old revisions, every value that the parent ever showed.
 */
final class ErasedTraces implements Closing.Resource {

    /**
     * Where erased values may be in one dimension.
     *
     * @param erased the members that the request names, in their own dimension
     * @param values by column id
     * @param areErased false for values that stay where they are still shown, and only lose their way into old revisions
     */
    private record Trace(
            Turn turn,
            Set<MemberKey> erased,
            ExternalSorter members,
            Map<Integer, Set<Object>> values,
            boolean areErased) {}

    private final Recomputer recomputer;
    private final Tuning tuning;
    private final Deque<ExternalSorter> sorters = new ArrayDeque<>();

    /** Each with the members of its own members' groups, since a lookup of one of those may have found them. */
    private final List<Trace> ofParents = new ArrayList<>();

    /** Make this before the members lose anything. */
    ErasedTraces(Turn turn, List<MemberKey> members, List<Column> columns, Recomputer recomputer, Tuning tuning) {
        this.recomputer = recomputer;
        this.tuning = tuning;
        var trace = new Trace(turn, Set.copyOf(members), newSorter(), new HashMap<>(), /* areErased= */ true);
        members.forEach(trace.members()::add);
        addValues(trace, columns);
        ExternalSorter grouped = passOn(trace);
        if (turn.dimension().hasHadMerges() && columns.equals(turn.definition().columns())) {
            // Their merges go with whole members, and a later erasure of the others would not find what came through
            // those.
            var ofGroups = new Trace(turn, Set.of(), grouped, new HashMap<>(), /* areErased= */ false);
            addValues(ofGroups, columns);
            ofParents.add(ofGroups);
        }
    }

    private void addValues(Trace trace, List<Column> columns) {
        Turn turn = trace.turn();
        for (Column column : turn.followedColumns(turn.definition())) {
            if (columns.contains(column)) {
                Set<Object> values = trace.values().computeIfAbsent(column.id(), id -> new HashSet<>());
                forChunks(
                        trace.members(),
                        members -> new FormerValues(turn.tables()).forShown(column, members, values::add));
            }
        }
    }

    /**
     * Recomputes a dimension, and takes the erased values out of it. It gives nothing if the dimension held none and stays as it is.
     *
     * @param others members to recompute along with those that had an erased parent
     */
    Optional<Effect> erase(Turn turn, List<MemberKey> others) {
        if (!turn.dimension().isPopulated()) {
            return Optional.empty();
        }
        List<Trace> traces = new ArrayList<>();
        var heldAny = new AtomicBoolean();
        Effect effect;
        try (WorkList work = recomputer.newWorkList(turn)) {
            others.forEach(work::add);
            for (Reference reference : turn.definition().followedReferences()) {
                for (Trace parent : ofParents) {
                    traceIn(turn, reference, parent).ifPresent(trace -> {
                        forChunks(trace.members(), members -> members.forEach(work::add));
                        if (trace.areErased()) {
                            emptyJournals(trace, reference, parent, heldAny);
                        }
                        traces.add(trace);
                    });
                }
            }
            effect = recomputer.apply(turn, recomputer.jobFor(turn, work)).effect();
        }
        for (Trace trace : traces) {
            emptyOldRevisions(trace, heldAny);
            passOn(trace);
        }
        if (heldAny.get()) {
            MemoPages.dropAll(turn.tables());
        }
        return Optional.of(effect).filter(own -> heldAny.get() || !own.changesNoVersion());
    }

    @Override
    public void close() {
        sorters.forEach(ExternalSorter::close);
    }

    /** Gives nothing if the reference leads elsewhere, or no erased column is followed through it. */
    private Optional<Trace> traceIn(Turn turn, Reference reference, Trace parent) {
        Definition definition = turn.definition();
        if (!turn.parent(reference).orElseThrow().equals(parent.turn())) {
            return Optional.empty();
        }
        Map<Integer, Set<Object>> values = new HashMap<>();
        // Old revisions keep the letter case that a column had then.
        for (Column column : definition.following(reference)) {
            Optional.ofNullable(parent.values().get(column.sourceId()))
                    .ifPresent(erased -> values.put(
                            column.id(),
                            erased.stream()
                                    .flatMap(LetterCase::spellingsOf)
                                    .collect(Collectors.toCollection(HashSet::new))));
        }
        if (values.isEmpty()) {
            return Optional.empty();
        }
        var trace = new Trace(turn, Set.of(), newSorter(), values, parent.areErased());
        new ChildSearch(
                        turn.tables(),
                        definition.columnsOf(reference),
                        parent.turn().definition(),
                        tuning)
                .findThoseThatEverNamed(parent.members().sorted(), trace.members()::add);
        return Optional.of(trace);
    }

    /** A feed may have said a followed column, as when a flat table was imported. What it said of an erased parent goes too. */
    private void emptyJournals(Trace trace, Reference reference, Trace parent, AtomicBoolean heldAny) {
        Definition definition = trace.turn().definition();
        int[] keyPositions = definition.positionsOf(definition.columnsOf(reference));
        var parentKeys = new KeyCodec(parent.turn().definition());
        // The trace gains what the feeds said of the parent, and they may have said the same of another.
        Map<Integer, Set<Object>> shownByParent = new HashMap<>();
        trace.values().forEach((columnId, values) -> shownByParent.put(columnId, Set.copyOf(values)));
        Consumer<Patch> empty = patch -> {
            MemberKey named = parentKeys.memberOf(
                    IntStream.of(keyPositions).mapToObj(patch::get).toList());
            boolean namesErased = named != null && parent.erased().contains(named);
            shownByParent.forEach((columnId, shown) -> {
                int[] position = definition.positionsOf(
                        List.of(definition.column(columnId).orElseThrow()));
                Object value = patch.get(position[0]);
                if (value != null && (namesErased || shown.contains(value))) {
                    Objects.requireNonNull(trace.values().get(columnId)).add(value);
                    patch.empty(position);
                    heldAny.set(true);
                }
            });
        };
        var journal = new Journal(trace.turn().tables(), definition);
        forChunks(
                trace.members(),
                members -> journal.rewrite(
                        members, statement -> statement.patches().forEach(empty), tuning));
    }

    private void emptyOldRevisions(Trace trace, AtomicBoolean heldAny) {
        Definition definition = trace.turn().definition();
        var former = new FormerValues(trace.turn().tables());
        forChunks(
                trace.members(),
                members -> definition.cells().forEach(cell -> {
                    if (former.empty(
                            cell,
                            members,
                            trace.values().getOrDefault(cell.column().id(), Set.of()))) {
                        heldAny.set(true);
                    }
                }));
    }

    private ExternalSorter passOn(Trace trace) {
        ExternalSorter grouped = newSorter();
        forChunks(
                trace.members(),
                members -> new MergeRows(trace.turn().tables()).forEverGroupedWith(members, grouped::add));
        ofParents.add(new Trace(trace.turn(), trace.erased(), grouped, trace.values(), trace.areErased()));
        return grouped;
    }

    private void forChunks(ExternalSorter members, Consumer<List<MemberKey>> work) {
        for (MemberCursor all = members.sorted(); all.peek() != null; ) {
            work.accept(all.nextMembers(tuning.chunkMembers()));
        }
    }

    private ExternalSorter newSorter() {
        sorters.add(new ExternalSorter(tuning));
        return sorters.getLast();
    }
}
