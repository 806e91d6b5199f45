package dev.hindsight.catalog.loads;

import io.swagger.v3.oas.annotations.media.Schema;

@Schema(description = "What became of an import's surrogate keys. A retired one still resolves to its member.")
public record KeyCounts(
        @Schema(description = "Those that a version has") long kept, long retired) {}
