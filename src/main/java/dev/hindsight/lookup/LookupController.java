package dev.hindsight.lookup;

import dev.hindsight.api.ApiOutline;
import dev.hindsight.api.FileBody;
import dev.hindsight.api.ResponseFormat;
import dev.hindsight.catalog.Dimensions;
import dev.hindsight.input.file.FileMedia;
import dev.hindsight.input.spec.ReadOptions;
import dev.hindsight.input.spec.RowSpec;
import dev.hindsight.input.upload.OwnFiles;
import dev.hindsight.input.upload.Upload;
import dev.hindsight.input.upload.Uploads;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.platform.ParkedAnswer;
import dev.hindsight.platform.security.Caller;
import dev.hindsight.query.AtRevision;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
record LookupController(Dimensions dimensions, Uploads uploads, Lookups lookups, LookupAnswers answers) {

    private static final List<ResponseFormat> FORMATS =
            List.of(ResponseFormat.JSON, ResponseFormat.CSV, ResponseFormat.JSONL, ResponseFormat.PARQUET);

    @PostMapping(
            path = ApiOutline.DIMENSION + "/lookups",
            produces = {
                MediaType.APPLICATION_JSON_VALUE,
                ResponseFormat.TEXT_CSV,
                MediaType.APPLICATION_NDJSON_VALUE,
                FileMedia.PARQUET_TYPE
            })
    @Operation(
            tags = ApiOutline.FACTS,
            summary = "Surrogate keys for a batch of facts",
            description =
                    "Each fact holds the key's columns and its time. As CSV or Parquet, the input comes back with the key appended.")
    @ApiResponse(
            responseCode = "200",
            description = "OK",
            content = @Content(schema = @Schema(implementation = LookupAnswers.LookupAnswer.class)))
    @FileBody(json = """
            [{"id": 1, "_as_of": "2024-03-15"}, {"id": 9, "_as_of": "2024-03-15"}]
            """, csv = "id,_as_of\n1,2024-03-15\n9,2024-03-15\n")
    void lookUp(
            @PathVariable String name,
            @ParameterObject LookupOptions options,
            @ParameterObject AtRevision at,
            @ParameterObject ReadOptions readOptions,
            Caller caller,
            HttpServletRequest request,
            HttpServletResponse response)
            throws IOException {
        Definition definition = dimensions.require(name).definition();
        // A bad parameter is refused before the facts are received.
        options.added(definition);
        RowSpec shape = FactReader.shape(definition, options);
        ResponseFormat format = ResponseFormat.preferred(FORMATS, request);
        boolean echoes = format == ResponseFormat.CSV || format == ResponseFormat.PARQUET;
        try (Upload received = uploads.receive(request, readOptions)) {
            Upload upload = OwnFiles.forLookup(received, definition, readOptions);
            if (echoes || options.as() != null) {
                options.requireNewNames(upload.fields(shape), definition);
            }
            Lookups.Result result = lookups.lookUp(name, upload, options, at, caller.name());
            try (ParkedAnswer answer = answers.write(upload, result, format, options)) {
                answer.sendTo(format.begin(response, result.revision()));
            }
        }
    }
}
