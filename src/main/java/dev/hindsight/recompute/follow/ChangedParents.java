package dev.hindsight.recompute.follow;

import dev.hindsight.catalog.Turn;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.Reference;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.platform.Tuning;
import dev.hindsight.platform.sort.ExternalSorter;
import dev.hindsight.platform.sort.MemberCursor;
import dev.hindsight.store.follow.ChildSearch;
import dev.hindsight.store.merge.Groups;
import java.util.List;
import java.util.function.Consumer;

/** Finds the members whose parents have changed in the transaction. */
public final class ChangedParents {

    private static final int MEMBERS_AT_A_TIME = 10_000;

    private ChangedParents() {}

    /** Hands over each of them, and perhaps a few others, in any order and any number of times. */
    public static void forChildren(Turn child, Tuning tuning, Consumer<MemberKey> children) {
        Definition definition = child.definition();
        if (!child.dimension().isPopulated()) {
            return;
        }
        for (Reference reference : definition.followedReferences()) {
            child.parent(reference).filter(Turn::mayChange).ifPresent(parent -> {
                List<Integer> sources = definition.following(reference).stream()
                        .map(Column::sourceId)
                        .toList();
                try (var grouped = new ExternalSorter(tuning)) {
                    if (parent.dimension().hasHadMerges()) {
                        addGroups(parent, sources, tuning, grouped);
                    }
                    new ChildSearch(child.tables(), definition.columnsOf(reference), parent.definition(), tuning)
                            .find(
                                    MemberCursor.merge(
                                            parent.followedChanges().membersChangedIn(sources), grouped.sorted()),
                                    child.dimension().revision(),
                                    children);
                }
            });
        }
    }

    /** A lookup of any member of a group may find a changed one's versions, or miss those of one that has left. */
    private static void addGroups(Turn parent, List<Integer> sources, Tuning tuning, ExternalSorter grouped) {
        var groups = new Groups(parent.tables(), parent.nextRevision());
        try (var survivors = new ExternalSorter(tuning)) {
            groups.forChangedSince(parent.revisionBefore(), (member, survivor) -> {
                grouped.add(member);
                survivors.add(survivor);
            });
            for (MemberCursor changed = parent.followedChanges().membersChangedIn(sources); changed.peek() != null; ) {
                groups.survivorsOf(changed.nextMembers(MEMBERS_AT_A_TIME))
                        .values()
                        .forEach(survivors::add);
            }
            for (MemberCursor all = survivors.sorted(); all.peek() != null; ) {
                List<MemberKey> some = all.nextMembers(MEMBERS_AT_A_TIME);
                some.forEach(grouped::add);
                groups.forMergedInto(some, (member, survivor) -> grouped.add(member));
            }
        }
    }
}
