package dev.hindsight.history.origin;

import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Reference;
import dev.hindsight.model.time.Tick;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A parent gave one column another value, while the member stayed with that parent.
 *
 * @param key the values of the reference's columns
 */
public record ParentChange(
        Reference reference,
        List<Object> key,
        Tick at,
        Column column,
        @Nullable Object value) implements Change {}
