package dev.hindsight.maintenance.forget;

import dev.hindsight.catalog.Turn;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.Reference;
import dev.hindsight.platform.Closing;
import dev.hindsight.platform.Tuning;
import dev.hindsight.platform.sort.ExternalSorter;
import dev.hindsight.platform.sort.MemberCursor;
import dev.hindsight.store.follow.ChildSearch;
import dev.hindsight.store.forget.OldRevisions;
import dev.hindsight.store.merge.MergeRows;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;

/**
 * Takes what a dimension has forgotten out of its followers' old revisions. Those do not say which parent gave a value. So a member
 * that ever had a parent with something to forget keeps there only the followed values that it still shows.
 */
final class FollowersPast implements Closing.Resource {

    private final Tuning tuning;
    private final Map<Turn, ExternalSorter> reached = new HashMap<>();

    FollowersPast(Tuning tuning) {
        this.tuning = tuning;
    }

    /** Call this once all followers are recomputed. */
    void empty(Turn turn, MemberCursor members) {
        passOn(turn, members);
        emptyChildrenIn(turn);
        turn.descendants().forEach(this::emptyChildrenIn);
    }

    @Override
    public void close() {
        reached.values().forEach(ExternalSorter::close);
    }

    private void emptyChildrenIn(Turn turn) {
        Definition definition = turn.definition();
        if (!turn.dimension().isPopulated()) {
            return;
        }
        // A reference to the dimension itself goes last, since it reads the members that the others add.
        for (Reference reference : definition.followedReferences().stream()
                .sorted(Comparator.comparing(Reference::leadsToItself))
                .toList()) {
            Turn parent = turn.parent(reference).orElseThrow();
            ExternalSorter parents = reached.get(parent);
            if (parents != null) {
                try (var children = new ExternalSorter(tuning)) {
                    new ChildSearch(turn.tables(), definition.columnsOf(reference), parent.definition(), tuning)
                            .find(parents.sorted(), 0, children::add);
                    children.sorted()
                            .forChunks(
                                    tuning.chunkMembers(),
                                    some -> new OldRevisions(turn.tables())
                                            .emptyUnknownValues(some, definition.following(reference)));
                    passOn(turn, children.sorted());
                }
            }
        }
    }

    private void passOn(Turn turn, MemberCursor members) {
        if (!turn.followedColumns(turn.definition()).isEmpty()) {
            ExternalSorter own = reached.computeIfAbsent(turn, any -> new ExternalSorter(tuning));
            members.forChunks(
                    tuning.chunkMembers(), some -> new MergeRows(turn.tables()).forEverGroupedWith(some, own::add));
        }
    }
}
