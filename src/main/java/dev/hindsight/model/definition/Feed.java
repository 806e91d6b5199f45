package dev.hindsight.model.definition;

import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/**
 * One of the systems that load a dimension. Its loads make a timeline of their own.
 *
 * @param id never reused and unchanged by a rename; stored loads go by it
 * @param enriches whether it only adds values to members that live in another feed
 * @param until the day from whose start its timeline is absent
 * @param renamedFrom the last rename, remembered so that leaving it in a definition does not repeat it
 */
public record Feed(
        int id,
        String name,
        boolean enriches,
        @Nullable LocalDate until,
        FeedOverrides overrides,
        @Nullable String renamedFrom)
        implements Renamable {

    /** The one feed of a definition that lists none, and the feed of a load that names none. */
    public static final String MAIN = "main";

    /** What stands for the feed of an upload that has none. */
    public static final Feed NONE = new Feed(0, "", false, null, FeedOverrides.NONE, null);
}
