package dev.hindsight.history;

import dev.hindsight.model.Patch;
import dev.hindsight.model.Tick;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** What the journal can hold about a member. Null values mean deleted. */
public sealed interface Statement {

    default @Nullable Patch values() {
        return null;
    }

    /** A row of an incremental load or a reload. */
    record Row(Instant time, @Nullable Patch values) implements Statement {}

    /** A row of a correction, which holds until its end whatever other loads say. */
    record Correction(Instant time, Tick until, @Nullable Patch values) implements Statement {}

    /**
     * The member's row in a full load, and in each later one until the journal says otherwise.
     *
     * @param ownTime a hint at when the values began to hold
     */
    record Listed(@Nullable Tick ownTime, @Nullable Patch values) implements Statement {}

    /** The member is missing from a full load, and from each later one until the journal says otherwise. */
    record Unlisted() implements Statement {}

    /** A fact at this time named the member before any load did. */
    record Inferred(Tick time) implements Statement {}
}
