package dev.hindsight.maintenance.erase;

import dev.hindsight.catalog.Effect;
import dev.hindsight.catalog.Turn;
import dev.hindsight.history.evidence.Statement;
import dev.hindsight.model.definition.Cell;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.KeyCodec;
import dev.hindsight.model.definition.Reference;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.model.value.Patch;
import dev.hindsight.platform.Closing;
import dev.hindsight.platform.Tuning;
import dev.hindsight.platform.sort.MemberCursor;
import dev.hindsight.platform.sort.MemberRecord;
import dev.hindsight.recompute.Recomputer;
import dev.hindsight.recompute.work.WorkList;
import dev.hindsight.store.erasure.FormerValues;
import dev.hindsight.store.follow.ChildSearch;
import dev.hindsight.store.journal.Journal;
import dev.hindsight.store.journal.MemoPages;
import dev.hindsight.store.merge.Groups;
import dev.hindsight.store.merge.MergeRows;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Takes what is erased from a dimension out of its followers. A follower's old rows do not say which parent gave a value. So each
 * member that ever had an erased parent loses, from old revisions, every value that this parent ever showed.
 */
final class ErasedTraces implements Closing.Resource {

    /** The value under which a member is noted as one that the request erases. */
    private static final String ERASED = "";

    /**
     * Where erased values may be in one dimension.
     *
     * @param erased tells the members that the request erases, in their own dimension
     * @param values by column id
     * @param areErased false for values that stay where they are still shown, and only lose their way into old revisions
     */
    private record Trace(
            Turn turn,
            Predicate<MemberKey> erased,
            Reach reach,
            Map<Integer, List<ValueHashes>> values,
            boolean areErased) {

        Trace over(Reach other) {
            return new Trace(turn, erased, other, values, areErased);
        }
    }

    private final Recomputer recomputer;
    private final Tuning tuning;
    private final List<Closing.Resource> resources = new ArrayList<>();

    /** Each with the members of its own members' groups, since a lookup of one of those may have found them. */
    private final List<Trace> ofParents = new ArrayList<>();

    ErasedTraces(Recomputer recomputer, Tuning tuning) {
        this.recomputer = recomputer;
        this.tuning = tuning;
    }

    /** Notes what the members have shown in some columns. Call this before they lose anything. */
    void begin(Turn turn, MemberCursor members, List<Column> columns) {
        List<Column> followed = turn.followedColumns(turn.definition()).stream()
                .filter(columns::contains)
                .toList();
        if (followed.isEmpty()) {
            return;
        }
        Reach own = owned(new Reach(tuning));
        ValueHashes erased = owned(new ValueHashes());
        var groups = new Groups(turn.tables(), turn.dimension().revision());
        members.forChunks(tuning.chunkMembers(), some -> {
            Map<MemberKey, MemberKey> survivors = turn.dimension().hasHadMerges() ? groups.survivorsOf(some) : Map.of();
            for (MemberKey member : some) {
                own.add(member, survivors.getOrDefault(member, member));
                erased.add(member, ERASED);
            }
        });
        Reach grouped = withGroups(turn, own);
        ofParents.add(new Trace(
                turn,
                member -> erased.contains(member, ERASED),
                grouped,
                shown(turn, own, followed),
                /* areErased= */ true));
        if (turn.dimension().hasHadMerges() && columns.equals(turn.definition().columns())) {
            // Their merges go with whole members, and a later erasure of the others would not find what came through
            // those.
            ofParents.add(
                    new Trace(turn, member -> false, grouped, shown(turn, grouped, followed), /* areErased= */ false));
        }
    }

    /**
     * Recomputes a dimension, and takes the erased values out of it. It gives nothing if the dimension held none and stays as it is.
     *
     * @param others members to recompute along with those that had an erased parent
     */
    Optional<Effect> erase(Turn turn, MemberCursor others) {
        if (!turn.dimension().isPopulated()) {
            return Optional.empty();
        }
        List<Trace> traces = new ArrayList<>();
        var heldAny = new AtomicBoolean();
        Effect effect;
        try (WorkList work = recomputer.newWorkList(turn)) {
            others.stream().map(MemberRecord::member).forEach(work::add);
            for (Reference reference : turn.definition().followedReferences()) {
                for (Trace parent : ofParents) {
                    traceIn(turn, reference, parent).ifPresent(trace -> {
                        trace.reach().forChunks(chunk -> chunk.members().forEach(work::add));
                        traces.add(trace.areErased() ? emptyJournals(trace, reference, parent, heldAny) : trace);
                    });
                }
            }
            effect = recomputer.apply(turn, recomputer.jobFor(turn, work)).effect();
        }
        for (Trace trace : traces) {
            emptyOldRevisions(trace, heldAny);
            if (turn.followedColumns(turn.definition()).isEmpty()) {
                // A star may have many followers, and each reach holds a sort's buffer.
                trace.reach().close();
                resources.remove(trace.reach());
            } else {
                ofParents.add(trace.over(withGroups(turn, trace.reach())));
            }
        }
        if (heldAny.get()) {
            MemoPages.dropAll(turn.tables());
        }
        return Optional.of(effect).filter(own -> heldAny.get() || !own.changesNoVersion());
    }

    @Override
    public void close() {
        resources.forEach(Closing.Resource::close);
    }

    private Map<Integer, List<ValueHashes>> shown(Turn turn, Reach reach, List<Column> columns) {
        Map<Integer, List<ValueHashes>> shown = new HashMap<>();
        for (Column column : columns) {
            ValueHashes values = owned(new ValueHashes());
            shown.put(column.id(), List.of(values));
            // A value may be left only in a later version's previous one.
            for (Cell cell : turn.definition().cellsOf(List.of(column))) {
                reach.forChunks(chunk -> new FormerValues(turn.tables())
                        .forStored(cell, chunk.members(), (member, value) -> chunk.addTo(values, member, value)));
            }
        }
        return shown;
    }

    /** Gives nothing if the reference leads elsewhere, or no erased column is followed through it. */
    private Optional<Trace> traceIn(Turn turn, Reference reference, Trace parent) {
        Definition definition = turn.definition();
        if (!turn.parent(reference).orElseThrow().equals(parent.turn())) {
            return Optional.empty();
        }
        Map<Integer, List<ValueHashes>> values = new HashMap<>();
        for (Column column : definition.following(reference)) {
            Optional.ofNullable(parent.values().get(column.sourceId()))
                    .ifPresent(erased -> values.put(column.id(), erased));
        }
        if (values.isEmpty()) {
            return Optional.empty();
        }
        Reach children = owned(new Reach(tuning));
        children.addChildren(
                parent.reach(),
                new ChildSearch(
                        turn.tables(),
                        definition.columnsOf(reference),
                        parent.turn().definition(),
                        tuning));
        return Optional.of(new Trace(turn, member -> false, children, values, parent.areErased()));
    }

    /**
     * A feed may have said a followed column, as when a flat table was imported. What it said of an erased parent goes too, and the
     * trace that this gives has gained those values. They are no reason to empty a row that says the same of another parent.
     */
    private Trace emptyJournals(Trace trace, Reference reference, Trace parent, AtomicBoolean heldAny) {
        Definition definition = trace.turn().definition();
        int[] keyPositions = definition.positionsOf(definition.columnsOf(reference));
        var parentKeys = new KeyCodec(parent.turn().definition());
        Predicate<Patch> namesErased = patch -> Optional.ofNullable(parentKeys.memberOf(
                        IntStream.of(keyPositions).mapToObj(patch::get).toList()))
                .filter(parent.erased())
                .isPresent();
        Map<Integer, ValueHashes> said = new HashMap<>();
        trace.values().keySet().forEach(columnId -> said.put(columnId, owned(new ValueHashes())));
        var journal = new Journal(trace.turn().tables(), definition);
        trace.reach().forChunks(chunk -> {
            Set<MemberKey> holders = new HashSet<>();
            BiConsumer<MemberKey, Statement> empty =
                    (member, statement) -> trace.values().forEach((columnId, shown) -> {
                        int[] position = definition.positionsOf(
                                List.of(definition.column(columnId).orElseThrow()));

                        for (Patch patch : statement.patches()) {
                            Object value = patch.get(position[0]);
                            if (value != null && (namesErased.test(patch) || chunk.isAmong(shown, member, value))) {
                                chunk.addTo(Objects.requireNonNull(said.get(columnId)), member, value);
                                patch.empty(position);
                                holders.add(member);
                            }
                        }
                    });
            // Most feeds say no followed column, so a first pass finds the journals that are worth rewriting.
            journal.forEach(chunk.members(), empty);
            if (!holders.isEmpty()) {
                journal.rewrite(List.copyOf(holders), empty, tuning);
                heldAny.set(true);
            }
        });
        Map<Integer, List<ValueHashes>> all = new HashMap<>();
        trace.values()
                .forEach((columnId, shown) -> all.put(
                        columnId,
                        Stream.concat(shown.stream(), Stream.of(Objects.requireNonNull(said.get(columnId))))
                                .toList()));
        return new Trace(trace.turn(), trace.erased(), trace.reach(), all, trace.areErased());
    }

    private static void emptyOldRevisions(Trace trace, AtomicBoolean heldAny) {
        var former = new FormerValues(trace.turn().tables());
        List<Cell> cells = trace.turn().definition().cells().stream()
                .filter(cell -> trace.values().containsKey(cell.column().id()))
                .toList();
        if (!cells.isEmpty()) {
            trace.reach().forChunks(chunk -> {
                if (former.empty(
                        cells,
                        chunk.members(),
                        (member, cell, value) -> chunk.isAmong(
                                Objects.requireNonNull(
                                        trace.values().get(cell.column().id())),
                                member,
                                value))) {
                    heldAny.set(true);
                }
            });
        }
    }

    /** Adds every member that was in a group with one of these at any revision, and perhaps some that were not. */
    private Reach withGroups(Turn turn, Reach reach) {
        if (!turn.dimension().hasHadMerges()) {
            return reach;
        }
        var merges = new MergeRows(turn.tables());
        Reach grouped = owned(new Reach(tuning));
        try (var survivors = new Reach(tuning)) {
            survivors.addLinked(reach, merges::forSurvivorsEver);
            grouped.addLinked(survivors, merges::forGroupsEver);
        }
        return grouped;
    }

    private <T extends Closing.Resource> T owned(T resource) {
        resources.add(resource);
        return resource;
    }
}
