package dev.hindsight.definition;

import dev.hindsight.api.ApiOutline;
import dev.hindsight.api.Page;
import dev.hindsight.api.Paging;
import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Dimensions;
import dev.hindsight.catalog.Revision;
import dev.hindsight.catalog.Revisions;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.platform.StrictJson;
import dev.hindsight.platform.security.Caller;
import io.swagger.v3.oas.annotations.Hidden;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.ExampleObject;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.node.ObjectNode;

@RestController
@RequestMapping(path = ApiOutline.DIMENSIONS, produces = MediaType.APPLICATION_JSON_VALUE)
record DimensionController(Dimensions dimensions, Revisions revisions, Definer definer, Drafts drafts) {

    @Schema(description = "What is left of a dimension that was dropped")
    record Dropped(
            @Schema(description = "They keep their rows, and get no further erasures. Drop them yourself.")
            List<Dimensions.TargetTableName> remainingTables) {}

    private static final String EXAMPLE = """
            {"key": ["id"], "grain": "day",
             "columns": [{"name": "id", "type": "integer"}, {"name": "name", "scdType": 1}, {"name": "city"}]}
            """;

    @PutMapping("/{name}")
    @Operation(
            tags = ApiOutline.DECLARE,
            summary = "Declare or redefine a dimension",
            description =
                    "A redefinition recomputes history from the loads. The same definition again changes nothing.",
            requestBody =
                    @io.swagger.v3.oas.annotations.parameters.RequestBody(
                            required = true,
                            content =
                                    @Content(
                                            mediaType = MediaType.APPLICATION_JSON_VALUE,
                                            schema = @Schema(implementation = DefinitionJson.class),
                                            examples = @ExampleObject(EXAMPLE))))
    @ApiResponse(responseCode = "201", description = "Declared")
    @ApiResponse(responseCode = "200", description = "Redefined, unchanged, or a dry run")
    ResponseEntity<DefinitionJson> define(
            @PathVariable String name,
            @Parameter(
                            description =
                                    "Report what it would do, and store nothing. The body may then have `parents`: by name, the definitions of dimensions that it refers to, which count in place of the declared ones.")
                    @RequestParam(defaultValue = "false")
                    boolean dryRun,
            @Parameter(
                            description =
                                    "Accept that values are destroyed, that surrogate keys are retired or show other values, or that a retention is set or shortened")
                    @RequestParam(defaultValue = "false")
                    boolean allowLoss,
            @Parameter(
                            description =
                                    "The `revision` of the dry run that is being applied. It is refused if the definition has changed since.")
                    @RequestParam(required = false)
                    @Nullable
                    Long plannedRevision,
            @Parameter(
                            description =
                                    "That dry run's `lostKeys`. It is refused if loads have made the loss greater since.")
                    @RequestParam(required = false)
                    @Nullable
                    Long maxLostKeys,
            Caller caller,
            HttpServletRequest request)
            throws IOException {
        DefinitionRules.checkName(name);
        ObjectNode body = StrictJson.parse(request.getInputStream(), "definition");
        if (dryRun) {
            return ResponseEntity.ok(definer.preview(drafts.readWithParents(name, body)));
        }
        Definer.Answer answer = definer.define(
                drafts.read(name, body), new Consent(allowLoss, plannedRevision, maxLostKeys), caller.name());
        return ResponseEntity.status(answer.isNew() ? HttpStatus.CREATED : HttpStatus.OK)
                .body(answer.definition());
    }

    @Hidden
    @GetMapping("/")
    Page<DefinitionJson> listDimensionsAfterSlash(@ParameterObject Paging paging) {
        return listDimensions(paging);
    }

    @GetMapping
    @Operation(tags = ApiOutline.READ, summary = "List the dimensions")
    Page<DefinitionJson> listDimensions(@ParameterObject Paging paging) {
        return paging.page(
                "dimensions",
                Paging.Items.byName(dimensions::findAfter, Dimension::name, Dimension::weight),
                page -> page.stream().map(DefinitionJson::of).toList());
    }

    @GetMapping("/{name}")
    @Operation(tags = ApiOutline.READ, summary = "A dimension's definition and revision")
    DefinitionJson getDimension(
            @PathVariable String name,
            @Parameter(description = "The definition as it was at this revision")
                    @RequestParam(required = false)
                    @Nullable
                    Long revision) {
        Dimension dimension = dimensions.require(name);
        if (revision == null) {
            return DefinitionJson.of(dimension);
        }
        if (revision < 1 || revision > dimension.revision()) {
            throw ErrorCode.INVALID_PARAMETER.problem(
                    "revision is " + revision + ". Give 1 to " + dimension.revision() + ".");
        }
        Definition definition = revisions
                .findDefining(dimension.id(), revision)
                .flatMap(Revision::definition)
                .orElseThrow(() -> ErrorCode.NOT_FOUND.problem(
                        "Revision " + revision + " was made by a release that did not keep earlier definitions."));
        return DefinitionJson.of(name, revision, dimension.horizonDay(), definition, null, null);
    }

    @DeleteMapping("/{name}")
    @Operation(tags = ApiOutline.REMOVE, summary = "Drop a dimension and its history")
    @ApiResponse(responseCode = "204", description = "Dropped", content = @Content)
    @ApiResponse(responseCode = "200", description = "Dropped, but for the tables of its targets")
    ResponseEntity<Dropped> drop(
            @PathVariable String name,
            @Parameter(description = "The name again", required = true) @RequestParam(required = false) @Nullable
                    String confirm) {
        Dimension dimension = dimensions.require(name);
        if (!name.equals(confirm)) {
            throw ErrorCode.INVALID_PARAMETER.problem(
                    "Dropping destroys the history for good. To do so, send confirm=" + name + ".");
        }
        List<Dimensions.TargetTableName> remaining = definer.drop(dimension);
        return remaining.isEmpty() ? ResponseEntity.noContent().build() : ResponseEntity.ok(new Dropped(remaining));
    }
}
