package dev.hindsight.load.report;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.hindsight.catalog.Effect;
import dev.hindsight.catalog.MemberCounts;
import dev.hindsight.catalog.VersionCounts;
import dev.hindsight.model.LoadMode;
import dev.hindsight.output.MemberPreview;
import dev.hindsight.platform.ProblemBody;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Schema(description = "What became of a load")
public record LoadReport(
        @Schema(description = "Null for a dry run") @Nullable
        Long id,

        LoadMode mode,
        Status status,

        @Schema(description = "A date at day grain, and otherwise an instant in UTC", example = "2024-03-01") @Nullable
        String effectiveAt,

        Instant receivedAt,
        @Nullable Instant finishedAt,

        @Schema(description = "The revision that it made or, if it made none, that it found") @Nullable
        Long revision,

        @Schema(description = "Data rows read") long rows,

        @Schema(description = "Rows of erased members, which were skipped")
        long suppressed,

        MemberCounts members,
        VersionCounts versions,
        @Nullable String label,
        String loadedBy,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Progress progress,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable ProblemBody problem,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Revert revert,

        @Schema(description = "Of a dry run: up to 100 of the members that would change")
        @JsonInclude(JsonInclude.Include.NON_NULL)
        @Nullable
        List<MemberPreview> sample) {

    public enum Status {
        QUEUED,
        RUNNING,
        APPLIED,
        IGNORED,
        SUPERSEDED,
        REVERTED,
        FAILED,
        DRY_RUN
    }

    @Schema(description = "How far a load that is under way has come")
    public record Progress(
            @Schema(allowableValues = {"waiting", "reading", "comparing", "writing"})
            String phase,

            @Schema(description = "Rows read so far") long rows) {}

    @Schema(description = "The revert that took a load out")
    public record Revert(
            long revision, Instant revertedAt, String revertedBy, MemberCounts members, VersionCounts versions) {}

    /** The answer to a revert or a dry run, which has the counts of that instead of the load's own. */
    public LoadReport answering(Status outcome, long atRevision, Effect effect, @Nullable List<MemberPreview> preview) {
        return new LoadReport(
                id,
                mode,
                outcome,
                effectiveAt,
                receivedAt,
                finishedAt,
                atRevision,
                rows,
                suppressed,
                effect.members(),
                effect.versions(),
                label,
                loadedBy,
                progress,
                problem,
                revert,
                preview);
    }
}
