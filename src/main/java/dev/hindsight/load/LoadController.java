package dev.hindsight.load;

import dev.hindsight.api.ApiOutline;
import dev.hindsight.api.FileBody;
import dev.hindsight.api.UrlValues;
import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Dimensions;
import dev.hindsight.catalog.Turns;
import dev.hindsight.catalog.loads.Idempotency;
import dev.hindsight.catalog.loads.Load;
import dev.hindsight.input.spec.ReadOptions;
import dev.hindsight.input.upload.Upload;
import dev.hindsight.input.upload.Uploads;
import dev.hindsight.load.options.LoadOptions;
import dev.hindsight.load.options.LoadSettings;
import dev.hindsight.load.report.LoadReport;
import dev.hindsight.load.report.LoadReports;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.platform.Closing;
import dev.hindsight.platform.security.Caller;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping(path = ApiOutline.DIMENSION + "/loads", produces = MediaType.APPLICATION_JSON_VALUE)
record LoadController(
        Dimensions dimensions,
        UrlValues urlValues,
        Turns turns,
        Uploads uploads,
        Loader loader,
        Reverter reverter,
        LoadReports reports) {

    private record Received(Upload upload, Optional<Idempotency> idempotency) {}

    /** These find no fault with the batch. To list what a busy service turns away would also make it busier. */
    private static final Set<ErrorCode> UNLISTED_REFUSALS = Set.of(ErrorCode.INVALID_PARAMETER, ErrorCode.BUSY);

    @PostMapping
    @Operation(
            tags = ApiOutline.LOAD,
            summary = "Load a batch",
            description = "Applied whole or not at all. To see history, send the example, then change a city and"
                    + " `effectiveAt`, to an earlier date if you like, and send it again.")
    @ApiResponse(responseCode = "201", description = "Committed")
    @ApiResponse(responseCode = "200", description = "A dry run")
    @ApiResponse(responseCode = "202", description = "Received; follow `Location`")
    @FileBody(json = """
                    [{"id": 1, "name": "Fjord Foods", "city": "Oslo"}, {"id": 2, "name": "Tiber Tools", "city": "Rome"}]
                    """, csv = "id,name,city\n1,Fjord Foods,Oslo\n2,Tiber Tools,Rome\n")
    ResponseEntity<LoadReport> load(
            @PathVariable String name,
            @ParameterObject LoadOptions options,
            @ParameterObject ReadOptions readOptions,
            @Parameter(description = "A repeat with the same key gives the first answer and loads nothing")
                    @RequestHeader(name = "Idempotency-Key", required = false)
                    @Nullable
                    String idempotencyKey,
            @Parameter(description = ResponseTiming.PREFER) @RequestHeader(name = "Prefer", required = false) @Nullable
                    String prefer,
            Caller caller,
            HttpServletRequest http) {
        Dimension dimension = dimensions.require(name);
        var parameters = new UploadParameters(dimension.definition(), options, readOptions, urlValues);
        LoadSettings settings = parameters.settings();
        Idempotency.checkKey(idempotencyKey);
        ResponseTiming timing = ResponseTiming.of(options.dryRun(), prefer);

        // The load gets its place in line once its body is in, so that a slow sender holds up nobody.
        turns.requireRoom();
        Received received = receive(dimension, settings, timing, caller, () -> {
            Upload body = uploads.receive(http, readOptions, parameters.readDefaults());
            return Closing.onFailure(
                    body::close,
                    () -> new Received(
                            body, Optional.ofNullable(idempotencyKey).map(key -> settings.idempotency(key, body))));
        });
        Upload upload = received.upload();
        LoadRequest request = Closing.onFailure(
                upload::close, () -> parameters.request(dimension, upload, caller.name(), received.idempotency()));
        return timing.answer(
                timing == ResponseTiming.WHEN_RECEIVED ? start(request, upload) : run(request, upload, timing),
                dimension,
                http);
    }

    @GetMapping("/{id}")
    @Operation(tags = ApiOutline.AUDIT, summary = "One load's report")
    LoadReport getLoad(@PathVariable String name, @Parameter(example = "1") @PathVariable long id) {
        Dimension dimension = dimensions.require(name);
        return reports.of(dimension, reports.require(dimension, id));
    }

    @PostMapping("/{id}/revert")
    @Operation(
            tags = ApiOutline.MEND,
            summary = "Take one load back",
            description = "History becomes that of the remaining loads. The answer has the counts of the revert.")
    LoadReport revert(
            @PathVariable String name,
            @Parameter(example = "1") @PathVariable long id,
            @Parameter(description = "Report what the revert would do, and store nothing")
                    @RequestParam(defaultValue = "false")
                    boolean dryRun,
            Caller caller) {
        Dimension dimension = dimensions.require(name);
        return dryRun ? reverter.preview(dimension, id) : reverter.revert(dimension, id, caller.name());
    }

    /** A batch that cannot even be received is listed as a failed load too. */
    private Received receive(
            Dimension dimension, LoadSettings settings, ResponseTiming timing, Caller caller, Supplier<Received> body) {
        try {
            return body.get();
        } catch (Problem refusal) {
            if (timing != ResponseTiming.DRY_RUN && !UNLISTED_REFUSALS.contains(refusal.code())) {
                loader.recordRefusal(dimension, settings, Load.Channel.UPLOAD, caller.name(), refusal);
            }
            throw refusal;
        }
    }

    private LoadReport run(LoadRequest request, Upload upload, ResponseTiming timing) {
        try (upload) {
            return timing == ResponseTiming.DRY_RUN ? loader.preview(request) : loader.load(request);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Closing an upload cannot fail.
    private LoadReport start(LoadRequest request, Upload upload) {
        Loader.Started started = Closing.onFailure(upload::close, () -> loader.start(request));
        started.ended().whenComplete((report, failure) -> upload.close());
        return started.report();
    }
}
