package dev.hindsight.history.follow;

import dev.hindsight.history.merge.VersionSpan;
import dev.hindsight.model.value.Values;

/**
 * One of a parent's versions.
 *
 * @param values one for each column that follows the reference, in the order of those
 */
public record ParentVersion(VersionSpan span, Values values) {

    private static final long OWN_BYTES = 300;

    /** About how much heap it takes. */
    public long weight() {
        return OWN_BYTES + values.weight();
    }
}
