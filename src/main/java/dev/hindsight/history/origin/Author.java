package dev.hindsight.history.origin;

import org.jspecify.annotations.Nullable;

/**
 * The load that made a change.
 *
 * @param feed null for a merge, and where a fact made an inferred member
 * @param arrival null where no load made it
 */
public record Author(
        String dimension,
        @Nullable String feed,
        FeedChange.Kind kind,
        @Nullable Long arrival) {}
