package dev.hindsight.query.audit;

import dev.hindsight.api.ApiOutline;
import dev.hindsight.api.GetList;
import dev.hindsight.api.Page;
import dev.hindsight.api.Paging;
import dev.hindsight.api.UrlValues;
import dev.hindsight.catalog.loads.Ledgers;
import dev.hindsight.catalog.loads.Loads;
import dev.hindsight.history.keys.VersionRow;
import dev.hindsight.history.origin.VersionOrigins;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.model.value.SurrogateKey;
import dev.hindsight.platform.MemoryBudget;
import dev.hindsight.query.AtRevision;
import dev.hindsight.query.DefinitionHistory;
import dev.hindsight.query.DimensionAtRevision;
import dev.hindsight.query.RevisionReader;
import dev.hindsight.query.list.ListOptions;
import dev.hindsight.query.list.ListResponder;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.servlet.http.HttpServletRequest;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping(ApiOutline.DIMENSION)
record AuditController(
        ListResponder responder,
        RevisionReader reader,
        Ledgers ledgers,
        Loads loads,
        DefinitionHistory definitions,
        UrlValues urlValues,
        MemoryBudget budget) {

    @Schema(description = "Which feed gave each value of a version")
    record VersionFeeds(
            long surrogateKey,

            @Schema(description = "By column. A null has none, nor has a value that a parent gave.")
            Map<String, String> feeds) {}

    @GetList("/members/{key}/observations")
    @Operation(tags = ApiOutline.AUDIT, summary = "What each load said of one member")
    @Nullable
    Page<ObservationJson> listObservations(
            @PathVariable String name, @PathVariable String key, ListOptions options, HttpServletRequest request) {
        return responder.answer(
                name,
                options,
                (reading, startedAt) -> new ObservationList(
                        reading, loads, ledgers, budget, urlValues.member(request, reading.definition())));
    }

    @GetMapping(path = "/versions/{surrogateKey}/feeds", produces = MediaType.APPLICATION_JSON_VALUE)
    @Operation(tags = ApiOutline.AUDIT, summary = "The feed that gave each value of a version")
    VersionFeeds getVersionFeeds(@PathVariable String name, @Parameter(example = "1") @PathVariable long surrogateKey) {
        var latest = new AtRevision(null, null);
        return reader.read(name, latest, reading -> {
            VersionRow row = reading.resolve(new SurrogateKey(surrogateKey));
            return new VersionFeeds(row.surrogateKey().value(), withOrigins(reading, latest, origins -> {
                Map<String, String> feeds = new LinkedHashMap<>();
                origins.of(reading, row.member())
                        .feedsOf(row.version())
                        .forEach((column, feed) -> feeds.put(column.name(), feed.name()));
                return feeds;
            }));
        });
    }

    @GetMapping(path = "/members/{key}/origins", produces = MediaType.APPLICATION_JSON_VALUE)
    @Operation(
            tags = ApiOutline.AUDIT,
            summary = "The load behind each change of one member",
            description =
                    "In time order, for each feed and each parent. Each names the version that it opened or deleted, if any.")
    Page<OriginList.OriginJson> listOrigins(
            @PathVariable String name,
            @PathVariable String key,
            AtRevision at,
            @ParameterObject Paging paging,
            HttpServletRequest request) {
        return reader.read(name, at, reading -> {
            MemberKey member = urlValues.member(request, reading.definition());
            String list = reading.dimension().id() + request.getRequestURI();
            return withOrigins(reading, at, origins -> {
                List<VersionOrigins.Origin> all = origins.of(reading, member).list();
                if (all.isEmpty() || reading.precedesMember(member)) {
                    throw ErrorCode.NOT_FOUND.problem("No active load has brought this member.");
                }
                return new OriginList(reading, origins, loads, all).page(paging, list);
            });
        });
    }

    /** Does the work with room to fold a member, and one of each dimension that it follows. */
    private <T> T withOrigins(DimensionAtRevision reading, AtRevision at, Function<OriginReader, T> work) {
        long weight = reading.dimension().heaviestMember();
        return budget.forAnswer(weight, () -> {
            try (MemoryBudget.Claim claim = budget.claim()) {
                claim.add(weight);
                Function<String, DimensionAtRevision> parentNamed = name -> {
                    DimensionAtRevision parent = reader.openBeside(reading, at, name);
                    claim.add(parent.dimension().heaviestMember());
                    return parent;
                };
                return work.apply(new OriginReader(reading, parentNamed, ledgers, definitions));
            }
        });
    }
}
