package dev.hindsight.output;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@Schema(name = "Version", description = "One row of a dimension: a member over [validFrom, validTo)")
public record VersionJson(
        @Schema(description = "Null only for a version that a dry run would add") @Nullable
        Long surrogateKey,

        Map<String, @Nullable Object> key,

        @Schema(description = "Every column outside the key")
        Map<String, @Nullable Object> attributes,

        @Schema(description = "The value before the one shown, for columns of Types 3 and 6")
        Map<String, @Nullable Object> previous,

        @Schema(description = "The latest value, for columns of Type 6")
        Map<String, @Nullable Object> current,

        int version,

        @Schema(description = "A date at day grain, and otherwise an instant in UTC", example = "2024-03-01")
        String validFrom,

        @Schema(example = "9999-12-31") @Nullable String validTo,
        @JsonProperty("isCurrent") boolean isCurrent,
        @JsonProperty("isDeleted") boolean isDeleted,
        @Nullable String deletedAt,
        @JsonProperty("isInferred") boolean isInferred,
        Instant addedAt,
        @Nullable Instant updatedAt) {}
