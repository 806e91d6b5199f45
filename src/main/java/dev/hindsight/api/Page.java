package dev.hindsight.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One page of a list. */
public record Page<T>(
        @Schema(description = "The revision that was read") @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
        Long revision,

        @Schema(description = "The `cursor` for the next page, or null on the last") @Nullable
        String next,

        @Schema(
                description =
                        "In the change feed: whether rows now show differently, so that the copy must start afresh")
        @JsonInclude(JsonInclude.Include.NON_NULL)
        @Nullable
        Boolean definitionChanged,

        List<T> items) {

    public Page(@Nullable Long revision, @Nullable String next, List<T> items) {
        this(revision, next, null, items);
    }
}
