package dev.hindsight.recompute.fold;

import dev.hindsight.history.evidence.JournalEdit;
import dev.hindsight.history.keys.KeyMatching;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.model.value.SurrogateKey;
import java.util.List;
import java.util.Set;

/**
 * A member whose new versions are known, and wait for their keys.
 *
 * @param importedKeys the keys that the load which is being applied brings
 * @param inBatch whether the batch that is applied or reverted had a row for the member
 */
public record FoldedMember(
        MemberKey member,
        Set<SurrogateKey> importedKeys,
        List<JournalEdit> edits,
        KeyMatching.Match match,
        boolean inBatch) {}
