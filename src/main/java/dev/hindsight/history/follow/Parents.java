package dev.hindsight.history.follow;

import dev.hindsight.model.definition.Reference;
import java.util.List;

/** Tells what members' parents show. */
public interface Parents {

    /** For work in which followed columns do not matter. */
    Parents NONE = (reference, key) -> ParentTimeline.EMPTY;

    /**
     * What a lookup of this key finds over time.
     *
     * @param key the values of the reference's columns, of which none is blank
     */
    ParentTimeline of(Reference reference, List<Object> key);
}
