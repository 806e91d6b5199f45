package dev.hindsight.recompute.fold;

import dev.hindsight.history.keys.KeyMatching;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.store.change.VersionReader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** Reads the keys that a chunk's members had earlier, for the versions that have none yet. */
public final class FormerKeys {

    private final Map<MemberKey, KeyMatching.Match> unmatched = new HashMap<>();
    private final Map<MemberKey, KeyMatching.Match> withImportedKeys = new HashMap<>();
    private final NavigableSet<Tick> starts = new TreeSet<>();

    private final List<FoldedMember> members;

    public FormerKeys(List<FoldedMember> members) {
        this.members = members;
        for (FoldedMember member : members) {
            KeyMatching.Match match = member.match();
            Set<Tick> own = match.unmatchedStarts();
            if (!own.isEmpty()) {
                unmatched.put(member.task().member(), match);
                starts.addAll(own);
            }
            if (match.hasImportedKeys()) {
                withImportedKeys.put(member.task().member(), match);
            }
        }
    }

    public boolean areNeeded() {
        return !starts.isEmpty() || !withImportedKeys.isEmpty();
    }

    /** Gives the members, whose keys can now be matched. */
    public List<FoldedMember> read(VersionReader versions) {
        if (!starts.isEmpty()) {
            versions.forPastRows(
                    unmatched.keySet(),
                    starts.first(),
                    starts.last(),
                    past -> Objects.requireNonNull(unmatched.get(past.row().member()))
                            .consider(past));
        }
        versions.forRetiredKeys(
                withImportedKeys.keySet(),
                (member, key) ->
                        Objects.requireNonNull(withImportedKeys.get(member)).considerRetired(key));
        return members;
    }
}
