package dev.hindsight.delivery;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.hindsight.delivery.facts.FactCounts;
import dev.hindsight.delivery.facts.FactListing;
import dev.hindsight.delivery.facts.FactReport;
import dev.hindsight.platform.StrictJson;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

@Schema(description = "A target, and how it stands")
public record TargetReport(
        @Schema(example = "mart") String id,
        @JsonUnwrapped @JsonIgnoreProperties("facts") TargetDefinition definition,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<ListedFacts> facts,
        @JsonUnwrapped Standing standing) {

    public enum Status {
        CURRENT,
        BEHIND,
        FAILED
    }

    record Standing(
            @Schema(description = "The revision that the table holds. Null until it is filled.") @Nullable
            Long revision,

            Status status,

            @Schema(description = "Why it is behind, or why its last run failed") @Nullable
            String detail,

            @Schema(description = "When the table was last found or made up to date") @Nullable
            Instant checkedAt,

            @Schema(description = "What makes its runs slow, such as a missing index")
            List<String> warnings,

            @Schema(
                    description =
                            "An Iceberg table's latest metadata file, by which an engine can open it without a catalog")
            @JsonInclude(JsonInclude.Include.NON_NULL)
            @Nullable
            String metadataLocation) {

        static final Standing UNDECLARED = new Standing(null, Status.BEHIND, null, null, List.of(), null);
    }

    @Schema(description = "A column of facts. Only a run's answer has the counts.")
    @JsonInclude(JsonInclude.Include.NON_NULL)
    record ListedFacts(
            @JsonUnwrapped FactListing listing,

            @Schema(description = "Facts that had null or -1, and got a version's key") @Nullable
            Long filled,

            @Schema(description = "Facts that had another key, and got a version's or -1") @Nullable
            Long rekeyed,

            @Schema(description = "Facts that a lookup misses, changed or not") @Nullable
            Long unknown) {

        ListedFacts with(FactCounts counts) {
            return new ListedFacts(listing, counts.filled(), counts.rekeyed(), counts.unknown());
        }
    }

    static TargetReport of(String id, TargetDefinition definition, Standing standing) {
        return new TargetReport(
                id,
                definition,
                definition.facts() == null
                        ? null
                        : definition.facts().stream()
                                .map(listing -> new ListedFacts(listing, null, null, null))
                                .toList(),
                standing);
    }

    /** Takes out what an answer has beyond the definition, so that it may be sent back. */
    static ObjectNode withoutState(ObjectNode answer) {
        answer.path("facts").forEach(entry -> {
            if (entry instanceof ObjectNode listed) {
                listed.remove(StrictJson.fieldsOf(FactCounts.class));
            }
        });
        return answer.remove(StrictJson.fieldsOf(Standing.class)).without("id");
    }

    /** This report with what a run found, which a dry run has not stored. */
    TargetReport after(FactReport run) {
        return new TargetReport(
                id,
                definition,
                facts == null
                        ? null
                        : IntStream.range(0, facts.size())
                                .mapToObj(at -> facts.get(at).with(run.counts().get(at)))
                                .toList(),
                new Standing(
                        standing.revision,
                        standing.status,
                        standing.detail,
                        standing.checkedAt,
                        run.warnings(),
                        standing.metadataLocation));
    }
}
