package dev.hindsight.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One column of a dimension.
 *
 * @param id never reused and unchanged by a rename; stored values go by it
 * @param scdType null for the dimension's
 * @param renamedFrom the last rename, remembered so that leaving it in a definition does not repeat it
 */
public record Column(
        int id,
        String name,
        ColumnType type,
        @Nullable ScdType scdType,
        boolean backfill,
        List<String> aliases,
        @Nullable String description,
        @Nullable String renamedFrom) {}
