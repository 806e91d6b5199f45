package dev.hindsight.query.version;

import dev.hindsight.api.ApiOutline;
import dev.hindsight.api.GetList;
import dev.hindsight.api.Page;
import dev.hindsight.api.UrlValues;
import dev.hindsight.catalog.loads.Ledgers;
import dev.hindsight.catalog.loads.Loads;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.model.value.SurrogateKey;
import dev.hindsight.output.VersionJson;
import dev.hindsight.query.AtRevision;
import dev.hindsight.query.DimensionAtRevision;
import dev.hindsight.query.list.ListOptions;
import dev.hindsight.query.list.ListResponder;
import dev.hindsight.query.onemember.OneMemberRead;
import dev.hindsight.store.SqlFragment;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import jakarta.servlet.http.HttpServletRequest;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping(ApiOutline.DIMENSION)
record VersionController(
        ListResponder responder, OneMemberRead oneMemberRead, Ledgers ledgers, Loads loads, UrlValues urlValues) {

    @GetList("/members")
    @Operation(tags = ApiOutline.READ, summary = "The versions valid at a time")
    @Nullable
    Page<VersionJson> listMembers(
            @PathVariable String name,
            @Parameter(description = UrlValues.AS_OF, example = "2024-03-15") @RequestParam(required = false) @Nullable
                    String asOf,
            Selection selection,
            ListOptions options) {
        return responder.answer(
                name, options, (reading, startedAt) -> versions(reading, validAt(reading, asOf, startedAt), selection));
    }

    @GetMapping(path = "/members/{key}", produces = MediaType.APPLICATION_JSON_VALUE)
    @Operation(tags = ApiOutline.READ, summary = "One member at a time")
    @Nullable
    VersionJson getMember(
            @PathVariable String name,
            @PathVariable String key,
            @Parameter(description = UrlValues.AS_OF, example = "2024-03-15") @RequestParam(required = false) @Nullable
                    String asOf,
            AtRevision at,
            HttpServletRequest request) {
        OneMemberRead.Request asked = (definition, now) ->
                new OneMemberRead.Wanted(urlValues.member(request, definition), urlValues.asOf(asOf, definition, now));
        Optional<VersionJson> found = oneMemberRead.find(name, at, asked);
        if (found.isPresent()) {
            return responder.answerSmall(found.get());
        }
        return responder.answerOne(name, at, reading -> {
            OneMemberRead.Wanted wanted = asked.under(reading.definition(), reading.now());
            SqlFragment valid = SqlFragment.member(wanted.member())
                    .and(SqlFragment.validAt(reading.remembered("asOf", wanted.time()), reading.scale()));
            return reading.versions()
                    .last(valid)
                    .orElseThrow(() ->
                            noVersion(key, " that is valid " + (asOf == null ? "now" : "at " + Excerpt.of(asOf))));
        });
    }

    @GetList("/members/{key}/versions")
    @Operation(tags = ApiOutline.READ, summary = "One member's history")
    @Nullable
    Page<VersionJson> listMemberVersions(
            @PathVariable String name,
            @PathVariable String key,
            Selection selection,
            ListOptions options,
            HttpServletRequest request) {
        return responder.answer(name, options, (reading, startedAt) -> {
            SqlFragment member = SqlFragment.member(urlValues.member(request, reading.definition()));
            SqlFragment wanted = member.and(selection.criteria().where(reading, urlValues));
            if (reading.versions().last(member).isEmpty()) {
                throw noVersion(key, "");
            }
            return new VersionList(
                    reading,
                    selection.flatRows(reading),
                    (after, limit) -> reading.versions().pageOfMember(wanted, after, limit));
        });
    }

    @GetList("/versions")
    @Operation(tags = ApiOutline.READ, summary = "Every version")
    @Nullable
    Page<VersionJson> listVersions(@PathVariable String name, Selection selection, ListOptions options) {
        return responder.answer(
                name, options, (reading, startedAt) -> versions(reading, SqlFragment.ALWAYS, selection));
    }

    @GetMapping(path = "/versions/{surrogateKey}", produces = MediaType.APPLICATION_JSON_VALUE)
    @Operation(tags = ApiOutline.FACTS, summary = "The version that a surrogate key resolves to")
    @Nullable
    VersionJson getVersion(
            @PathVariable String name, @Parameter(example = "1") @PathVariable long surrogateKey, AtRevision at) {
        return responder.answerOne(name, at, reading -> reading.resolve(new SurrogateKey(surrogateKey)));
    }

    @GetList("/snapshots")
    @Operation(tags = ApiOutline.READ, summary = "The days that have an active full load, oldest first")
    @Nullable
    Page<SnapshotDays.Snapshot> listSnapshots(@PathVariable String name, ListOptions options) {
        return responder.answer(name, options, (reading, startedAt) -> new SnapshotDays(reading, loads, ledgers));
    }

    @GetList("/snapshots/{date}")
    @Operation(tags = ApiOutline.READ, summary = "The members living at the close of a day that has a full load")
    @Nullable
    Page<VersionJson> getSnapshot(
            @PathVariable String name,
            @Parameter(example = "2024-03-01") @PathVariable String date,
            Selection selection,
            ListOptions options) {
        return responder.answer(name, options, (reading, startedAt) -> {
            var day = (LocalDate) urlValues.value("The date", date, ColumnType.DATE, reading.definition());
            return versions(
                    reading,
                    SqlFragment.livingAt(new SnapshotDays(reading, loads, ledgers).closeOf(day), reading.scale()),
                    selection);
        });
    }

    private VersionList versions(DimensionAtRevision reading, SqlFragment where, Selection selection) {
        return new VersionList(
                reading, selection.flatRows(reading), selection.criteria().rows(reading, where, urlValues));
    }

    private SqlFragment validAt(DimensionAtRevision reading, @Nullable String asOf, Instant now) {
        return SqlFragment.validAt(
                reading.remembered("asOf", urlValues.asOf(asOf, reading.definition(), now)), reading.scale());
    }

    private static Problem noVersion(String key, String when) {
        return ErrorCode.NOT_FOUND.problem("Member " + Excerpt.quoted(key) + " has no version" + when + ".");
    }
}
