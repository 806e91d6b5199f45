package dev.hindsight.delivery.facts;

import io.swagger.v3.oas.annotations.media.Schema;

@Schema(description = "What a run did to one column of facts, or a dry run would do")
public record FactCounts(
        @Schema(description = "Facts that had null or -1, and got a version's key")
        long filled,

        @Schema(description = "Facts that had another key, and got a version's or -1")
        long rekeyed,

        @Schema(description = "Facts that a lookup misses, changed or not")
        long unknown) {

    static final FactCounts NONE = new FactCounts(0, 0, 0);

    FactCounts plus(FactCounts other) {
        return new FactCounts(filled + other.filled, rekeyed + other.rekeyed, unknown + other.unknown);
    }
}
