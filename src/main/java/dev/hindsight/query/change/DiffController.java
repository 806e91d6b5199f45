package dev.hindsight.query.change;

import dev.hindsight.api.ApiOutline;
import dev.hindsight.api.GetList;
import dev.hindsight.api.Page;
import dev.hindsight.api.UrlValues;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.time.When;
import dev.hindsight.platform.MemoryBudget;
import dev.hindsight.query.AtRevision;
import dev.hindsight.query.DimensionAtRevision;
import dev.hindsight.query.RevisionReader;
import dev.hindsight.query.list.ListOptions;
import dev.hindsight.query.list.ListResponder;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping(ApiOutline.DIMENSION)
record DiffController(ListResponder responder, RevisionReader reader, UrlValues urlValues, MemoryBudget budget) {

    private static final String TO = "Now by default";
    private static final String COLUMNS = "Count a member as updated only if one of these changed";

    @GetList("/diff")
    @Operation(
            tags = ApiOutline.READ,
            summary = "The members that differ between two times",
            description =
                    "Bare dates cover both days whole. The horizon's day counts from its first instant, and an earlier time is 410.")
    @Nullable
    Page<DiffList.Difference> diff(
            @PathVariable String name,
            @Parameter(example = "2024-01-01") @RequestParam String from,
            @Parameter(description = TO, example = "2024-12-31") @RequestParam(defaultValue = "now") String to,
            @Parameter(description = COLUMNS) @RequestParam(required = false) @Nullable List<String> columns,
            @Parameter(description = "Add each column's earlier value to an export, as `_before_<column>`")
                    @RequestParam(defaultValue = "false")
                    boolean oldValues,
            ListOptions options) {
        return responder.answer(
                name,
                options,
                (reading, startedAt) ->
                        new DiffList(reading, period(reading, from, to, startedAt), columns, oldValues));
    }

    @GetMapping(path = "/diff/counts", produces = MediaType.APPLICATION_JSON_VALUE)
    @Operation(tags = ApiOutline.READ, summary = "How many members differ between two times")
    DiffList.Counts countDifferences(
            @PathVariable String name,
            @Parameter(example = "2024-01-01") @RequestParam String from,
            @Parameter(description = TO, example = "2024-12-31") @RequestParam(defaultValue = "now") String to,
            @Parameter(description = COLUMNS) @RequestParam(required = false) @Nullable List<String> columns,
            AtRevision at) {
        return reader.read(name, at, reading -> {
            var differences =
                    new DiffList(reading, period(reading, from, to, reading.now()), columns, /* oldValues= */ false);
            return budget.forAnswer(reading.maxWeightOf(DiffList.COUNTED_AT_ONCE), differences::counts);
        });
    }

    private DiffList.Period period(DimensionAtRevision reading, String from, String to, Instant now) {
        When first = urlValues.when("from", from, reading.definition(), now);
        Instant start = first instanceof When.Day day
                ? reading.scale().startOf(day.date())
                : reading.scale().ofQuery(first);
        Instant end = reading.scale().ofQuery(urlValues.when("to", to, reading.definition(), now));
        if (end.isBefore(start)) {
            throw ErrorCode.INVALID_PARAMETER.problem("from is after to. Swap them.");
        }
        Instant justBefore = reading.remembered("from", start).minus(1, ChronoUnit.MICROS);
        // What held just before the horizon is forgotten, so its own day counts from its first instant.
        return new DiffList.Period(
                first instanceof When.Day && !reading.dimension().hasForgotten(justBefore) ? justBefore : start, end);
    }
}
