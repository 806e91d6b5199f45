package dev.hindsight.api;

import dev.hindsight.input.file.FileMedia;
import io.swagger.v3.oas.models.Operation;
import io.swagger.v3.oas.models.media.Content;
import io.swagger.v3.oas.models.media.JsonSchema;
import io.swagger.v3.oas.models.media.MediaType;
import io.swagger.v3.oas.models.media.Schema;
import io.swagger.v3.oas.models.parameters.RequestBody;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.springdoc.core.customizers.OperationCustomizer;
import org.springframework.stereotype.Component;
import org.springframework.web.method.HandlerMethod;
import tools.jackson.databind.json.JsonMapper;

/** Turns {@link FileBody} into a request body of the OpenAPI document. */
@Component
class FileBodies implements OperationCustomizer {

    @Override
    public Operation customize(Operation operation, HandlerMethod handler) {
        FileBody body = handler.getMethodAnnotation(FileBody.class);
        if (body == null) {
            return operation;
        }
        Object rows = JsonMapper.shared().readValue(body.json(), Object.class);
        Schema<?> array = typed("array").items(typed("object").additionalProperties(true));
        var content = new Content()
                .addMediaType("application/json", new MediaType().schema(array).example(rows))
                .addMediaType(ResponseFormat.TEXT_CSV, text().example(body.csv()))
                .addMediaType(
                        "text/tab-separated-values", text().example(body.csv().replace(',', '\t')))
                .addMediaType("application/x-ndjson", text().example(lines((List<?>) rows)))
                .addMediaType(ResponseFormat.TEXT_CSV + "; charset=utf-8", file())
                .addMediaType(FileMedia.WORKBOOK_TYPE, file())
                .addMediaType(FileMedia.PARQUET_TYPE, file())
                .addMediaType(FileMedia.ZIP_TYPE, file());
        // A form is told in words: given one beside other bodies, openapi-generator writes Java that does not compile.
        return operation.requestBody(new RequestBody()
                .description("Rows in any of these formats, or as the `file` part of `multipart/form-data`."
                        + " The last four let you pick a file.")
                .required(body.required())
                .content(content));
    }

    private static String lines(List<?> rows) {
        return rows.stream().map(JsonMapper.shared()::writeValueAsString).collect(Collectors.joining("\n"));
    }

    private static MediaType text() {
        return new MediaType().schema(typed("string"));
    }

    private static MediaType file() {
        return new MediaType().schema(typed("string").format("binary"));
    }

    private static Schema<?> typed(String type) {
        return new JsonSchema().types(Set.of(type));
    }
}
