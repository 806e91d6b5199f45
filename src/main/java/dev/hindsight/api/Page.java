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

        List<T> items) {}
