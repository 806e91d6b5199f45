package dev.hindsight.load.report;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.hindsight.catalog.Effect;
import dev.hindsight.catalog.FollowerEffect;
import dev.hindsight.catalog.MemberCounts;
import dev.hindsight.catalog.VersionCounts;
import dev.hindsight.catalog.loads.EndCounts;
import dev.hindsight.catalog.loads.KeyCounts;
import dev.hindsight.catalog.loads.Load;
import dev.hindsight.catalog.loads.MergeCounts;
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

        String dimension,

        LoadMode mode,
        @Schema(description = "Null for a merge") @Nullable String feed,
        @Schema(description = "How it came") Load.Channel origin,
        Status status,

        @Schema(description = "A date at day grain, and otherwise an instant in UTC", example = "2024-03-01") @Nullable
        String effectiveAt,

        Instant receivedAt,
        @Nullable Instant finishedAt,

        @Schema(description = "The revision that it made or, if it made none, that it found") @Nullable
        Long revision,

        @Schema(description = "Data rows read") long rows,

        @Schema(
                description =
                        "Rows that were skipped: those of erased members, an import's unknown members, and those with one of the `skippedValues`")
        long suppressed,

        @Schema(description = "Bad rows that were set aside")
        long rejected,

        @Schema(
                description =
                        "Whether no absence and no unmet end deleted anybody, since a rejected row could be anybody's")
        boolean deletesHeld,

        MemberCounts members,
        VersionCounts versions,

        @Schema(description = "The other dimensions that changed with it")
        List<FollowerEffect> followers,

        @Schema(
                description =
                        "Of an enriching feed: the batch's members that had no real version, so that nothing shows their rows")
        @JsonInclude(JsonInclude.Include.NON_NULL)
        @Nullable
        Long unmatched,

        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable MergeCounts merges,

        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable KeyCounts keys,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable EndCounts ends,

        @Schema(description = "The id of the full load whose place it took") @Nullable
        Long supersedes,

        @Schema(
                description =
                        "A full load's rows against those of the feed's active full load before it in time, as they were when it ran")
        @JsonInclude(JsonInclude.Include.NON_NULL)
        @Nullable
        MemberCounts sincePrevious,

        @Nullable String label,
        String loadedBy,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Progress progress,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable ProblemBody problem,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Revert revert,

        @Schema(description = "Of a dry run: up to 100 of the members that would change")
        @JsonInclude(JsonInclude.Include.NON_NULL)
        @Nullable
        List<MemberPreview> sample,

        @Schema(description = "Of a dry run: up to 100 overlaps and gaps")
        @JsonInclude(JsonInclude.Include.NON_NULL)
        @Nullable
        List<UnmetEnd> unmetEnds,

        @Schema(description = "Of a dry run: up to 100 of the rows that would be set aside")
        @JsonInclude(JsonInclude.Include.NON_EMPTY)
        @Nullable
        List<RejectJson> rejects) {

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
            long revision,
            Instant revertedAt,
            String revertedBy,
            MemberCounts members,
            VersionCounts versions,
            List<FollowerEffect> followers) {}

    /** What only a dry run shows. */
    public record Preview(
            @Nullable List<MemberPreview> sample, @Nullable List<UnmetEnd> unmetEnds, List<RejectJson> rejects) {}

    public LoadReport asDryRun(long atRevision, Effect effect, List<FollowerEffect> followed, Preview preview) {
        return answering(Status.DRY_RUN, atRevision, effect, followed, preview);
    }

    /** The answer to a revert has the revert's revision and counts in place of the load's own. */
    public LoadReport withCountsOf(Revert made) {
        return answering(
                status,
                made.revision(),
                new Effect(made.members(), made.versions()),
                made.followers(),
                new Preview(null, null, List.of()));
    }

    private LoadReport answering(
            Status outcome, long atRevision, Effect effect, List<FollowerEffect> followed, Preview preview) {
        return new LoadReport(
                id,
                dimension,
                mode,
                feed,
                origin,
                outcome,
                effectiveAt,
                receivedAt,
                finishedAt,
                atRevision,
                rows,
                suppressed,
                rejected,
                deletesHeld,
                effect.members(),
                effect.versions(),
                followed,
                unmatched,
                merges,
                keys,
                ends,
                supersedes,
                sincePrevious,
                label,
                loadedBy,
                progress,
                problem,
                revert,
                preview.sample(),
                preview.unmetEnds(),
                preview.rejects());
    }
}
