package dev.hindsight.delivery;

import dev.hindsight.api.ApiOutline;
import dev.hindsight.api.Page;
import dev.hindsight.api.Paging;
import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Dimensions;
import dev.hindsight.definition.Drafts;
import dev.hindsight.delivery.facts.FactReport;
import dev.hindsight.model.definition.Definition;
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
import java.util.Optional;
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
        Dimensions dimensions,
        Drafts drafts,
        Targets targets,
        TargetCatalog catalog,
        TargetRunner runner,
        Clock clock) {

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
            @Parameter(
                            description =
                                    "Check it, and store nothing. The dimension need not exist yet, and the body may have `dimension`: a definition to check it against.")
                    @RequestParam(defaultValue = "false")
                    boolean dryRun,
            HttpServletRequest request)
            throws IOException {
        if (dryRun) {
            ObjectNode json = StrictJson.parse(request.getInputStream(), "target");
            Optional<Definition> against = drafts.takeFrom(json, name);
            TargetDefinition definition = catalog.check(name, id, bind(json));
            against.or(() -> dimensions.findByName(name).map(Dimension::definition))
                    .ifPresent(definition::checkAgainst);
            return ResponseEntity.ok(TargetReport.of(id, definition, TargetReport.Standing.UNDECLARED));
        }
        Dimension dimension = dimensions.require(name);
        boolean created = catalog.define(dimension, id, bind(StrictJson.parse(request.getInputStream(), "target")));
        return ResponseEntity.status(created ? HttpStatus.CREATED : HttpStatus.OK)
                .body(getTarget(name, id));
    }

    @GetMapping
    @Operation(tags = ApiOutline.DELIVER, summary = "List the dimension's targets")
    Page<TargetReport> listTargets(@PathVariable String name, @ParameterObject Paging paging) {
        Dimension dimension = dimensions.require(name);
        Instant now = clock.instant();
        return paging.page(
                "targets of " + dimension.id(),
                Paging.Items.byName(
                        (after, limit) -> targets.findAfter(dimension.id(), after, limit).stream()
                                .map(target -> target.report(dimension.definition(), now))
                                .toList(),
                        TargetReport::id,
                        report -> Values.weightOf(report.toString())),
                Function.identity());
    }

    @GetMapping("/{id}")
    @Operation(tags = ApiOutline.DELIVER, summary = "A target, its revision and its status")
    TargetReport getTarget(
            @PathVariable String name, @Parameter(description = ID, example = "mart") @PathVariable String id) {
        Dimension dimension = dimensions.require(name);
        return catalog.require(dimension, id).report(dimension.definition(), clock.instant());
    }

    @PostMapping("/{id}/runs")
    @Operation(
            tags = ApiOutline.DELIVER,
            summary = "Bring a target up to date now",
            description = "It checks every fact that the target lists, and answers with their counts.")
    TargetReport runTarget(
            @PathVariable String name,
            @Parameter(description = ID, example = "mart") @PathVariable String id,
            @ParameterObject TargetRunOptions options) {
        Dimension dimension = dimensions.require(name);
        DeclaredTarget declared = catalog.require(dimension, id);
        FactReport facts = runner.run(declared, options.extent(), options.factRules());
        // The counts belong to the target that ran, even if it has been replaced since.
        return TargetReport.of(
                        id,
                        declared.target().stored().under(dimension.definition()),
                        getTarget(name, id).standing())
                .after(facts);
    }

    @DeleteMapping("/{id}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    @Operation(tags = ApiOutline.DELIVER, summary = "Stop following. The table stays as it is.")
    void removeTarget(
            @PathVariable String name, @Parameter(description = ID, example = "mart") @PathVariable String id) {
        targets.remove(catalog.require(dimensions.require(name), id).target().id());
    }

    private static TargetDefinition bind(ObjectNode json) {
        return StrictJson.bind(TargetReport.withoutState(json), "", TargetDefinition.class);
    }
}
