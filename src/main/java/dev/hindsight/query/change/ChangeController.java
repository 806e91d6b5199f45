package dev.hindsight.query.change;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.hindsight.api.ApiOutline;
import dev.hindsight.api.GetList;
import dev.hindsight.api.Page;
import dev.hindsight.api.Paging;
import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Dimensions;
import dev.hindsight.catalog.MemberCounts;
import dev.hindsight.catalog.Revision;
import dev.hindsight.catalog.Revisions;
import dev.hindsight.catalog.VersionCounts;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.query.DefinitionHistory;
import dev.hindsight.query.DimensionAtRevision;
import dev.hindsight.query.list.ListOptions;
import dev.hindsight.query.list.ListResponder;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.data.domain.Limit;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping(ApiOutline.DIMENSION)
record ChangeController(
        ListResponder responder, Dimensions dimensions, Revisions revisions, DefinitionHistory definitions) {

    @Schema(name = "Revision", description = "What made a revision")
    record RevisionJson(
            long revision,
            Revision.Cause cause,

            @Schema(description = "The dimension whose change it follows")
            @JsonInclude(JsonInclude.Include.NON_NULL)
            @Nullable
            String followed,

            @Schema(description = "The load that was applied or reverted, here or in the followed dimension") @Nullable
            Long loadId,

            Instant madeAt,
            String madeBy,
            MemberCounts members,
            VersionCounts versions) {

        static RevisionJson of(Revision made) {
            return new RevisionJson(
                    made.number(),
                    made.cause(),
                    made.followed(),
                    made.loadId(),
                    made.madeAt(),
                    made.madeBy(),
                    made.effect().members(),
                    made.effect().versions());
        }
    }

    @GetList("/changes")
    @Operation(
            tags = ApiOutline.FACTS,
            summary = "The rows that differ from an earlier revision",
            description = "Applied to a copy of that revision, they give this one.")
    @Nullable
    Page<ChangeFeed.RowChange> listChanges(
            @PathVariable String name,
            @Parameter(description = "The copy's revision, or 0 for an empty copy", example = "1") @RequestParam
                    long sinceRevision,
            ListOptions options) {
        return responder.answer(
                name,
                options,
                (reading, startedAt) ->
                        new ChangeFeed(reading, requireRemembered(reading, sinceRevision), definitions, revisions));
    }

    @GetList("/rekeys")
    @Operation(
            tags = ApiOutline.FACTS,
            summary = "The facts that would now get another key than at an earlier revision",
            description = "Each range is as long as it can be.")
    @Nullable
    Page<RekeyList.Rekey> listRekeys(
            @PathVariable String name,
            @Parameter(description = "The revision at which the facts got their keys", example = "1") @RequestParam
                    long sinceRevision,
            ListOptions options) {
        return responder.answer(
                name,
                options,
                (reading, startedAt) ->
                        new RekeyList(reading, pastHorizons(reading, requireRemembered(reading, sinceRevision))));
    }

    @GetList("/retired-keys")
    @Operation(tags = ApiOutline.FACTS, summary = "The surrogate keys whose versions are gone, and where each leads")
    @Nullable
    Page<RetiredKeyList.RetiredKey> listRetiredKeys(@PathVariable String name, ListOptions options) {
        return responder.answer(name, options, (reading, startedAt) -> new RetiredKeyList(reading));
    }

    @GetMapping(path = "/revisions", produces = MediaType.APPLICATION_JSON_VALUE)
    @Operation(tags = ApiOutline.AUDIT, summary = "The revisions, newest first, with what made each")
    Page<RevisionJson> listRevisions(@PathVariable String name, @ParameterObject Paging paging) {
        Dimension dimension = dimensions.require(name);
        return paging.page(
                "revisions " + dimension.id(),
                new Paging.Items<Revision>(
                        (position, limit) -> revisions.findBefore(
                                dimension.id(), position == null ? Long.MAX_VALUE : position.varint(), Limit.of(limit)),
                        made -> new ByteWriter().varint(made.number()),
                        Revision::weight),
                page -> page.stream().map(RevisionJson::of).toList());
    }

    private static long requireRemembered(DimensionAtRevision reading, long since) {
        Dimension dimension = reading.dimension();
        if (reading.requireEarlier(since) > 0 && since < dimension.oldestRevision()) {
            throw ErrorCode.FORGOTTEN.problem(
                    "sinceRevision is %d, and the revisions before %d are forgotten, since they were replaced before the horizon, %s. Start afresh with sinceRevision=0."
                            .formatted(since, dimension.oldestRevision(), dimension.horizonDay()));
        }
        return since;
    }

    /** Forgetting alone changes no lookup from the horizon on, so the revisions that did nothing else are passed over. */
    private long pastHorizons(DimensionAtRevision reading, long since) {
        return Math.min(
                reading.revision(),
                revisions
                        .findFirstChangeAfter(reading.dimension().id(), since)
                        .map(first -> first - 1)
                        .orElse(Long.MAX_VALUE));
    }
}
