package dev.hindsight.recompute.fold;

import dev.hindsight.history.keys.KeyMatching;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.recompute.write.ChangeSink;
import dev.hindsight.store.change.VersionReader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** Reads the keys that some members had earlier, for their versions that have none yet. */
final class FormerKeys {

    private final Map<MemberKey, KeyMatching.Match> unmatched = new HashMap<>();
    private final Map<MemberKey, KeyMatching.Match> withImportedKeys = new HashMap<>();
    private final NavigableSet<Tick> starts = new TreeSet<>();

    FormerKeys(List<FoldedMember> members) {
        for (FoldedMember folded : members) {
            KeyMatching.Match match = folded.match();
            Set<Tick> own = match.unmatchedStarts();
            if (!own.isEmpty()) {
                unmatched.put(folded.member(), match);
                starts.addAll(own);
            }
            if (match.hasImportedKeys()) {
                withImportedKeys.put(folded.member(), match);
            }
        }
    }

    /** Shows each member's match the past rows and the retired keys that it can use. */
    void read(ChangeSink sink, Definition definition) {
        if (unmatched.isEmpty() && withImportedKeys.isEmpty()) {
            return;
        }
        sink.read(tables -> {
            var versions = new VersionReader(tables, definition);
            if (!unmatched.isEmpty()) {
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
            return this;
        });
    }
}
