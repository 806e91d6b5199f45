package dev.hindsight.query.audit;

import dev.hindsight.api.ApiOutline;
import dev.hindsight.api.GetList;
import dev.hindsight.api.Page;
import dev.hindsight.api.Paging;
import dev.hindsight.api.UrlValues;
import dev.hindsight.catalog.loads.Ledgers;
import dev.hindsight.catalog.loads.Loads;
import dev.hindsight.history.evidence.JournalEntry;
import dev.hindsight.history.evidence.MemberJournal;
import dev.hindsight.history.keys.VersionRow;
import dev.hindsight.history.ledger.Ledger;
import dev.hindsight.history.origin.ValueFeeds;
import dev.hindsight.history.origin.VersionOrigins;
import dev.hindsight.model.definition.Definition;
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
import dev.hindsight.store.journal.Journal;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.servlet.http.HttpServletRequest;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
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

            @Schema(description = "By column. One that is null has none.")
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
        return reader.read(name, new AtRevision(null, null), reading -> {
            VersionRow row = reading.resolve(new SurrogateKey(surrogateKey));
            return new VersionFeeds(row.surrogateKey().value(), withRoomToFold(reading, () -> feedsOf(row, reading)));
        });
    }

    @GetMapping(path = "/members/{key}/origins", produces = MediaType.APPLICATION_JSON_VALUE)
    @Operation(
            tags = ApiOutline.AUDIT,
            summary = "The load behind each change of one member",
            description = "In time order, for each feed. Each names the version that it opened or deleted, if any.")
    Page<OriginList.OriginJson> listOrigins(
            @PathVariable String name,
            @PathVariable String key,
            AtRevision at,
            @ParameterObject Paging paging,
            HttpServletRequest request) {
        return reader.read(name, at, reading -> {
            MemberKey member = urlValues.member(request, reading.definition());
            definitions.requireTodaysRules(reading, member);
            String list = reading.dimension().id() + request.getRequestURI();
            return withRoomToFold(
                    reading, () -> new OriginList(reading, loads, originsOf(member, reading)).page(paging, list));
        });
    }

    private <T> T withRoomToFold(DimensionAtRevision reading, Supplier<T> work) {
        long weight = reading.dimension().heaviestMember();
        return budget.forAnswer(weight, () -> {
            try (MemoryBudget.Claim claim = budget.claim()) {
                claim.add(weight);
                return work.get();
            }
        });
    }

    private Map<String, String> feedsOf(VersionRow row, DimensionAtRevision reading) {
        Ledger ledger = ledgers.of(reading.dimension());
        List<JournalEntry> journal =
                new Journal(reading.tables(), reading.definition()).readAt(reading.revision(), row.member(), ledger);
        Map<String, String> feeds = new LinkedHashMap<>();
        new ValueFeeds(reading.definition(), new MemberJournal(ledger, journal).evidence())
                .of(row.version())
                .forEach((column, feed) -> feeds.put(column.name(), feed.name()));
        return feeds;
    }

    private List<VersionOrigins.Origin> originsOf(MemberKey member, DimensionAtRevision reading) {
        Ledger ledger = ledgers.at(reading.dimension(), reading.revision());
        Definition then = definitions.rulesAt(reading.dimension(), reading.revision());
        List<JournalEntry> journal = new Journal(reading.tables(), then).readAt(reading.revision(), member, ledger);
        List<VersionOrigins.Origin> origins = new VersionOrigins(then).of(member, ledger, journal);
        if (origins.isEmpty()) {
            throw ErrorCode.NOT_FOUND.problem("No active load has brought this member.");
        }
        return origins;
    }
}
