package dev.hindsight.delivery;

import dev.hindsight.api.ApiOutline;
import dev.hindsight.api.Page;
import dev.hindsight.api.Paging;
import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Dimensions;
import dev.hindsight.delivery.rows.Extent;
import dev.hindsight.model.value.Values;
import dev.hindsight.platform.StrictJson;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.ExampleObject;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.parameters.RequestBody;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.util.function.Function;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.node.ObjectNode;

@RestController
@RequestMapping(path = ApiOutline.DIMENSION + "/targets", produces = MediaType.APPLICATION_JSON_VALUE)
record TargetController(
        Dimensions dimensions, Targets targets, TargetCatalog catalog, TargetRunner runner, Clock clock) {

    private static final String ID = "The target";

    private static final String EXAMPLE = """
            {"connection": "bi", "table": "mart.dim_customer", "relation": "keys"}
            """;

    @PutMapping("/{id}")
    @Operation(
            tags = ApiOutline.DELIVER,
            summary = "Declare or replace a target",
            description = "The table is made and filled in the background. Start a run to wait for that.",
            requestBody =
                    @RequestBody(
                            required = true,
                            content =
                                    @Content(
                                            mediaType = MediaType.APPLICATION_JSON_VALUE,
                                            schema = @Schema(implementation = TargetDefinition.class),
                                            examples = @ExampleObject(EXAMPLE))))
    @ApiResponse(responseCode = "201", description = "Declared")
    @ApiResponse(responseCode = "200", description = "Replaced, unchanged, or a dry run")
    ResponseEntity<TargetReport> defineTarget(
            @PathVariable String name,
            @Parameter(description = ID, example = "mart") @PathVariable String id,
            @Parameter(description = "Check it, and store nothing. The dimension need not exist yet.")
                    @RequestParam(defaultValue = "false")
                    boolean dryRun,
            HttpServletRequest request)
            throws IOException {
        if (dryRun) {
            TargetDefinition definition = definitionIn(request);
            catalog.check(id, definition);
            return ResponseEntity.ok(new TargetReport(id, definition, null, TargetReport.Status.BEHIND, null, null));
        }
        Dimension dimension = dimensions.require(name);
        boolean created = catalog.define(dimension, id, definitionIn(request));
        return ResponseEntity.status(created ? HttpStatus.CREATED : HttpStatus.OK)
                .body(getTarget(name, id));
    }

    @GetMapping
    @Operation(tags = ApiOutline.DELIVER, summary = "List the dimension's targets")
    Page<TargetReport> listTargets(@PathVariable String name, @ParameterObject Paging paging) {
        long dimension = dimensions.require(name).id();
        Instant now = clock.instant();
        return paging.page(
                "targets of " + dimension,
                Paging.Items.byName(
                        (after, limit) -> targets.findAfter(dimension, after, limit).stream()
                                .map(target -> target.report(now))
                                .toList(),
                        TargetReport::id,
                        report -> Values.weightOf(report.toString())),
                Function.identity());
    }

    @GetMapping("/{id}")
    @Operation(tags = ApiOutline.DELIVER, summary = "A target, its revision and its status")
    TargetReport getTarget(
            @PathVariable String name, @Parameter(description = ID, example = "mart") @PathVariable String id) {
        return catalog.require(dimensions.require(name), id).report(clock.instant());
    }

    @PostMapping("/{id}/runs")
    @Operation(tags = ApiOutline.DELIVER, summary = "Bring a target up to date now")
    TargetReport runTarget(
            @PathVariable String name,
            @Parameter(description = ID, example = "mart") @PathVariable String id,
            @Parameter(description = "Compare every row, and so undo changes that were made to the table by hand")
                    @RequestParam(defaultValue = "false")
                    boolean rebuild) {
        runner.run(catalog.require(dimensions.require(name), id), rebuild ? Extent.WHOLE : Extent.CHANGES);
        return getTarget(name, id);
    }

    @DeleteMapping("/{id}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    @Operation(tags = ApiOutline.DELIVER, summary = "Stop following. The table stays as it is.")
    void removeTarget(
            @PathVariable String name, @Parameter(description = ID, example = "mart") @PathVariable String id) {
        targets.remove(catalog.require(dimensions.require(name), id).target().id());
    }

    private static TargetDefinition definitionIn(HttpServletRequest request) throws IOException {
        ObjectNode json = StrictJson.parse(request.getInputStream(), "target").remove(TargetReport.STATE);
        return StrictJson.bind(json, "", TargetDefinition.class);
    }
}
