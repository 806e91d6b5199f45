package dev.hindsight.model.definition;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Columns that hold the key of a member's parent.
 *
 * @param dimension the parent's, or null if that is the member's own
 * @param columns their names, in the order of the parent's key
 */
public record Reference(String name, @Nullable String dimension, List<String> columns) {

    public boolean leadsToItself() {
        return dimension == null;
    }

    /** The name of the parent's dimension, given that of the member's. */
    public String dimensionFrom(String own) {
        return dimension == null ? own : dimension;
    }
}
