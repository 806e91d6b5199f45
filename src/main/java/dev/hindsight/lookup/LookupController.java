package dev.hindsight.lookup;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.hindsight.api.ApiOutline;
import dev.hindsight.api.FileBody;
import dev.hindsight.api.ResponseFormat;
import dev.hindsight.catalog.Dimensions;
import dev.hindsight.input.ReadOptions;
import dev.hindsight.input.upload.Upload;
import dev.hindsight.input.upload.Uploads;
import dev.hindsight.model.Column;
import dev.hindsight.model.SystemColumn;
import dev.hindsight.output.CsvOutput;
import dev.hindsight.output.VersionPresenter;
import dev.hindsight.platform.security.Caller;
import dev.hindsight.query.AtRevision;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.json.JsonMapper;

@RestController
class LookupController {

    @Schema(description = "One answer for each fact, in their order, all from one revision")
    record LookupAnswer(long revision, List<FactKey> items) {}

    record FactKey(
            @Schema(description = "Null or -1 for a miss") @Nullable
            Long surrogateKey,

            @Schema(description = "The columns that `include` names")
            @JsonInclude(JsonInclude.Include.NON_NULL)
            @Nullable
            Map<String, @Nullable Object> attributes) {}

    private final Dimensions dimensions;
    private final Uploads uploads;
    private final Lookups lookups;
    private final ObjectWriter json;

    LookupController(Dimensions dimensions, Uploads uploads, Lookups lookups, JsonMapper mapper) {
        this.dimensions = dimensions;
        this.uploads = uploads;
        this.lookups = lookups;
        this.json = mapper.writer()
                .without(SerializationFeature.FLUSH_AFTER_WRITE_VALUE)
                .without(StreamWriteFeature.AUTO_CLOSE_TARGET)
                .without(StreamWriteFeature.AUTO_CLOSE_CONTENT)
                .withRootValueSeparator("");
    }

    @PostMapping(
            path = ApiOutline.DIMENSION + "/lookups",
            produces = {MediaType.APPLICATION_JSON_VALUE, ResponseFormat.TEXT_CSV, MediaType.APPLICATION_NDJSON_VALUE})
    @Operation(
            tags = ApiOutline.FACTS,
            summary = "Surrogate keys for a batch of facts",
            description =
                    "Each fact holds the key's columns and its time. As CSV, the input comes back with the key appended.")
    @ApiResponse(
            responseCode = "200",
            description = "OK",
            content = @Content(schema = @Schema(implementation = LookupAnswer.class)))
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
        options.included(dimensions.require(name).definition());
        ResponseFormat format = ResponseFormat.of(request);
        try (Upload upload = uploads.receive(request, readOptions)) {
            Lookups.Result result = lookups.lookUp(name, upload, options, at, caller.name());
            try (Matches matches = result.matches()) {
                OutputStream out = format.begin(response, result.revision());
                if (format == ResponseFormat.CSV) {
                    echo(upload, result, new CsvOutput(out, CsvOutput.Formulas.of(options.escapeFormulas())));
                } else {
                    writeJson(result, matches, format, out);
                }
            }
        }
    }

    private static void echo(Upload upload, Lookups.Result result, CsvOutput csv) throws IOException {
        List<String> added = Stream.concat(
                        Stream.of(result.definition().nameOf(SystemColumn.SURROGATE_KEY)),
                        result.matches().included().stream().map(Column::name))
                .toList();
        Supplier<Matches.Match> matches = result.matches().inOrder();
        upload.echo(result.shape(), header -> csv.row(header, added), cells -> {
            Matches.Match match = matches.get();
            List<@Nullable Object> values = new ArrayList<>(added.size());
            values.add(match.surrogateKey());
            values.addAll(match.attributes());
            csv.row(cells, values);
        });
        csv.flush();
    }

    /** A {@link LookupAnswer}, or its items as lines, without holding them all. */
    private void writeJson(Lookups.Result result, Matches found, ResponseFormat format, OutputStream out) {
        Supplier<Matches.Match> matches = found.inOrder();
        try (JsonGenerator generator = json.createGenerator(out)) {
            if (format == ResponseFormat.JSON) {
                generator
                        .writeStartObject()
                        .writeNumberProperty("revision", result.revision())
                        .writeArrayPropertyStart("items");
            }
            for (long fact = 0; fact < result.facts(); fact++) {
                json.writeValue(generator, item(matches.get(), found.included()));
                if (format == ResponseFormat.JSON_LINES) {
                    generator.writeRaw('\n');
                }
            }
            if (format == ResponseFormat.JSON) {
                generator.writeEndArray().writeEndObject();
            }
        }
    }

    private static FactKey item(Matches.Match match, List<Column> included) {
        Map<String, @Nullable Object> attributes = new LinkedHashMap<>();
        for (int index = 0; index < included.size(); index++) {
            attributes.put(
                    included.get(index).name(),
                    VersionPresenter.value(match.attributes().get(index)));
        }
        return new FactKey(match.surrogateKey(), included.isEmpty() ? null : attributes);
    }
}
