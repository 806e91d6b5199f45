package dev.hindsight.maintenance.erase;

import dev.hindsight.catalog.Turn;
import dev.hindsight.model.definition.KeyCodec;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.platform.Tuning;
import dev.hindsight.platform.sort.ExternalSorter;
import dev.hindsight.platform.sort.MemberCursor;
import dev.hindsight.store.merge.Groups;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The others in an erased member's group are the same person, or a mistake. Only the caller knows which. */
record WholeGroups(Turn turn, Tuning tuning) {

    private static final int NAMED_MEMBERS = 20;

    /** Adds the rest of the members' groups to their list, or refuses a list that has only a part of one, as {@code withMerged} says. */
    void complete(ExternalSorter listed, @Nullable Boolean withMerged) {
        if (Boolean.FALSE.equals(withMerged) || !turn.dimension().hasHadMerges()) {
            return;
        }
        try (var grouped = new ExternalSorter(tuning)) {
            addGroups(listed.sorted(), grouped);
            if (withMerged == null) {
                MemberCursor own = listed.sorted();
                refuseAny(grouped.sorted().filter(other -> !own.reaches(other.member())), listed.size());
            } else {
                grouped.sorted().stream().forEach(listed::add);
            }
        }
    }

    private void addGroups(MemberCursor members, ExternalSorter grouped) {
        var groups = new Groups(turn.tables(), turn.dimension().revision());
        try (var survivors = new ExternalSorter(tuning)) {
            members.forChunks(
                    tuning.chunkMembers(),
                    some -> groups.survivorsOf(some).values().forEach(survivors::add));
            survivors.sorted().forChunks(tuning.chunkMembers(), some -> {
                some.forEach(grouped::add);
                groups.forMergedInto(some, (member, survivor) -> grouped.add(member));
            });
        }
    }

    private void refuseAny(MemberCursor others, long listed) {
        if (others.peek() == null) {
            return;
        }
        var codec = new KeyCodec(turn.definition());
        String named = others.nextMembers(NAMED_MEMBERS).stream()
                .map(other -> Excerpt.quoted(codec.describe(other)))
                .collect(Collectors.joining(", "));
        long more = others.stream().count();
        throw ErrorCode.MERGED_MEMBER.problem(
                "%s merged with %s%s. Send withMerged=true to erase them all, or withMerged=false to erase only %s."
                        .formatted(
                                listed == 1 ? "This member is" : "Some of these members are",
                                named,
                                more > 0 ? " and " + more + " more" : "",
                                listed == 1 ? "this one" : "those that you asked for"));
    }
}
