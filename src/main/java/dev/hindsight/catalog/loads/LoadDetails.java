package dev.hindsight.catalog.loads;

import dev.hindsight.catalog.MemberCounts;
import dev.hindsight.input.spec.ConventionMemory;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a load's report that only some loads have.
 *
 * @param keys of an import
 * @param ends of a batch whose rows have ends
 * @param unmatched of an enriching feed: how many of the batch's members had no real version
 * @param conventions what it decided about decimal marks and the order of dates, by field
 */
public record LoadDetails(
        @Nullable KeyCounts keys,
        @Nullable EndCounts ends,
        @Nullable OfFullLoad full,
        @Nullable Long unmatched,
        @Nullable MergeCounts merges,
        Map<String, ConventionMemory.Decision> conventions) {

    public static final LoadDetails NONE = new LoadDetails(null, null, null, null, null, Map.of());

    /** Loads of earlier releases have no conventions. */
    public LoadDetails {
        conventions = Objects.requireNonNullElse(conventions, Map.of());
    }

    /**
     * What a full load found when it ran.
     *
     * @param supersedes the id of the load whose place it took
     * @param sincePrevious its rows against those of the feed's active full load before it
     * @param blankColumns the ids of the columns that were null in every row
     */
    public record OfFullLoad(@Nullable Long supersedes, MemberCounts sincePrevious, List<Integer> blankColumns) {}
}
