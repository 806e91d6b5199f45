package dev.hindsight.source;

import dev.hindsight.api.ApiOutline;
import dev.hindsight.api.Page;
import dev.hindsight.api.Paging;
import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Dimensions;
import dev.hindsight.catalog.loads.Idempotency;
import dev.hindsight.definition.Drafts;
import dev.hindsight.load.ResponseTiming;
import dev.hindsight.load.report.LoadReport;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.Feed;
import dev.hindsight.model.value.Values;
import dev.hindsight.platform.StrictJson;
import dev.hindsight.platform.security.Caller;
import dev.hindsight.remote.Connections;
import dev.hindsight.source.declared.SourceDefinition;
import dev.hindsight.source.declared.Sources;
import dev.hindsight.source.read.Run;
import dev.hindsight.source.read.RunOptions;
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
import java.time.LocalDate;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.node.ObjectNode;

@RestController
@RequestMapping(produces = MediaType.APPLICATION_JSON_VALUE)
record SourceController(
        Dimensions dimensions,
        Drafts drafts,
        Sources sources,
        SourceCatalog catalog,
        Connections connections,
        SourceRunner runner,
        Clock clock) {

    @Schema(description = "A database that the server's configuration names")
    record ConnectionJson(@Schema(example = "erp") String id) {}

    private static final String SOURCE = ApiOutline.DIMENSION + "/source";
    private static final String FEED = "The feed whose source it is. `main` by default.";
    private static final String DRY_RUN = "Check it, and store nothing. The body may then have `dimension`: a"
            + " definition to check it against, for a dimension that is yet to be declared or redefined.";
    private static final String EXAMPLE = """
            {"connection": "erp", "table": "sales.customer", "mode": "full", "schedule": "0 0 2 * * *"}
            """;

    @GetMapping("/api/v1/connections")
    @Operation(tags = ApiOutline.PULL, summary = "List the connections that a source can use")
    Page<ConnectionJson> listConnections(@ParameterObject Paging paging) {
        return paging.page(
                "connections",
                Paging.Items.byName(connections::idsAfter, Function.identity(), Values::weightOf),
                page -> page.stream().map(ConnectionJson::new).toList());
    }

    @PutMapping(SOURCE)
    @Operation(
            tags = ApiOutline.PULL,
            summary = "Declare or replace a feed's source",
            description = "The source's database is not asked. To ask it, start a run with `dryRun=true`.",
            requestBody =
                    @RequestBody(
                            required = true,
                            content =
                                    @Content(
                                            mediaType = MediaType.APPLICATION_JSON_VALUE,
                                            schema = @Schema(implementation = SourceDefinition.class),
                                            examples = @ExampleObject(EXAMPLE))))
    @ApiResponse(responseCode = "201", description = "Declared")
    @ApiResponse(responseCode = "200", description = "Replaced, unchanged, or a dry run")
    ResponseEntity<SourceReport> defineSource(
            @PathVariable String name,
            @Parameter(description = FEED) @RequestParam(name = "feed", required = false) @Nullable String feedName,
            @Parameter(description = DRY_RUN) @RequestParam(defaultValue = "false") boolean dryRun,
            HttpServletRequest request)
            throws IOException {
        if (dryRun) {
            return ResponseEntity.ok(preview(name, feedName, StrictJson.parse(request.getInputStream(), "source")));
        }
        Dimension dimension = dimensions.require(name);
        Feed feed = dimension.definition().requireFeed(feedName);
        ObjectNode json = StrictJson.parse(request.getInputStream(), "source");
        boolean created = catalog.define(dimension, feed, bind(json, feedName));
        return ResponseEntity.status(created ? HttpStatus.CREATED : HttpStatus.OK)
                .body(catalog.report(dimension, feed));
    }

    @GetMapping(SOURCE)
    @Operation(tags = ApiOutline.PULL, summary = "The source, its next run and its last")
    SourceReport getSource(
            @PathVariable String name,
            @Parameter(description = FEED) @RequestParam(name = "feed", required = false) @Nullable String feedName) {
        Dimension dimension = dimensions.require(name);
        return catalog.report(dimension, dimension.definition().requireFeed(feedName));
    }

    @PostMapping(SOURCE + "/runs")
    @Operation(
            tags = ApiOutline.PULL,
            summary = "Load from the source now",
            description = "Answers as a load does. Sync flags are set once the load has committed.")
    @ApiResponse(responseCode = "201", description = "Committed")
    @ApiResponse(responseCode = "200", description = "A dry run")
    @ApiResponse(responseCode = "202", description = "Received; follow `Location`")
    ResponseEntity<LoadReport> runSource(
            @PathVariable String name,
            @Parameter(description = FEED) @RequestParam(name = "feed", required = false) @Nullable String feedName,
            @ParameterObject RunOptions options,
            @Parameter(description = "A repeat with the same key gives the first answer and reads nothing")
                    @RequestHeader(name = "Idempotency-Key", required = false)
                    @Nullable
                    String idempotencyKey,
            @Parameter(description = ResponseTiming.PREFER) @RequestHeader(name = "Prefer", required = false) @Nullable
                    String prefer,
            Caller caller,
            HttpServletRequest http) {
        Dimension dimension = dimensions.require(name);
        Feed feed = dimension.definition().requireFeed(feedName);
        LocalDate today = dimension.definition().timeScale().dayOf(clock.instant());
        Idempotency.checkKey(idempotencyKey);
        String key = idempotencyKey == null ? UUID.randomUUID().toString() : idempotencyKey;
        var run = new Run(dimension, feed, sources.require(dimension, feed), options, today, caller.name(), key);
        ResponseTiming timing = ResponseTiming.of(options.dryRun(), prefer);
        LoadReport report = switch (timing) {
            case DRY_RUN -> runner.preview(run);
            case WHEN_COMMITTED -> runner.run(run);
            case WHEN_RECEIVED -> runner.start(run);
        };
        return timing.answer(report, dimension, http);
    }

    @DeleteMapping(SOURCE)
    @ResponseStatus(HttpStatus.NO_CONTENT)
    @Operation(tags = ApiOutline.PULL, summary = "Remove the source and its schedule. Its loads stay.")
    void removeSource(
            @PathVariable String name,
            @Parameter(description = FEED) @RequestParam(name = "feed", required = false) @Nullable String feedName) {
        Dimension dimension = dimensions.require(name);
        Feed feed = dimension.definition().requireFeed(feedName);
        if (sources.remove(dimension.id(), feed.id()) == 0) {
            throw Sources.none(dimension, feed);
        }
    }

    private SourceReport preview(String name, @Nullable String feedName, ObjectNode json) {
        Definition dimension = drafts.takeFrom(json, name)
                .orElseGet(() -> dimensions.require(name).definition());
        return catalog.preview(dimension, dimension.requireFeed(feedName), bind(json, feedName));
    }

    private static SourceDefinition bind(ObjectNode json, @Nullable String feedName) {
        // Otherwise a body that names its feed would silently replace the source of main.
        if (feedName == null
                && json.hasNonNull("feed")
                && !Feed.MAIN.equals(json.get("feed").asString(""))) {
            throw StrictJson.fault("feed", "is not taken from the body. Name it in the URL, with feed=");
        }
        return StrictJson.bind(json.remove(SourceReport.STATE), "", SourceDefinition.class);
    }
}
