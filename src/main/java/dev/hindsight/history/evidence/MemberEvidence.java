package dev.hindsight.history.evidence;

import dev.hindsight.model.time.Tick;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Everything that counts towards one member's history.
 *
 * @param inferredAt the times of the facts that came before the member, in order
 * @param importedKeys in order of their rows' starts, each key once
 * @param horizon the dimension's
 * @param forgotten stands for the member's past, if that has been rewritten at this horizon or an earlier one
 */
public record MemberEvidence(
        List<OfFeed> feeds,
        List<Tick> inferredAt,
        List<ImportedKey> importedKeys,
        @Nullable Tick horizon,
        Statement.@Nullable AtHorizon forgotten) {

    /**
     * What one feed's active loads say.
     *
     * @param observations in order
     * @param corrections by arrival and then by row
     */
    public record OfFeed(int feedId, List<Observation> observations, List<Statement.Correction> corrections) {}

    public Optional<OfFeed> ofFeed(int feedId) {
        return feeds.stream().filter(feed -> feed.feedId() == feedId).findFirst();
    }
}
