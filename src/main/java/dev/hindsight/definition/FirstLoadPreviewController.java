package dev.hindsight.definition;

import dev.hindsight.api.ApiOutline;
import dev.hindsight.api.UrlValues;
import dev.hindsight.catalog.Turns;
import dev.hindsight.input.spec.ReadOptions;
import dev.hindsight.input.upload.Upload;
import dev.hindsight.input.upload.Uploads;
import dev.hindsight.load.Loader;
import dev.hindsight.load.UploadParameters;
import dev.hindsight.load.options.LoadOptions;
import dev.hindsight.load.report.LoadReport;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.platform.StrictJson;
import dev.hindsight.platform.security.Caller;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.media.SchemaProperty;
import io.swagger.v3.oas.annotations.parameters.RequestBody;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Optional;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.node.ObjectNode;

@RestController
record FirstLoadPreviewController(Uploads uploads, Turns turns, Loader loader, UrlValues urlValues, Drafts drafts) {

    @PostMapping(path = "/api/v1/first-load-previews", produces = MediaType.APPLICATION_JSON_VALUE)
    @Operation(
            tags = ApiOutline.DECLARE,
            summary = "Try a file on a definition that is not declared",
            description = "Answers as the dry run of a dimension's first load does, and stores nothing.",
            requestBody =
                    @RequestBody(
                            required = true,
                            description = "The parts `definition`, as JSON, and `file`, in that order.",
                            content =
                                    @Content(
                                            mediaType = MediaType.MULTIPART_FORM_DATA_VALUE,
                                            schemaProperties = {
                                                @SchemaProperty(name = "definition", schema = @Schema(type = "string")),
                                                @SchemaProperty(
                                                        name = "file",
                                                        schema = @Schema(type = "string", format = "binary"))
                                            })))
    LoadReport previewFirstLoad(
            @ParameterObject LoadOptions options,
            @ParameterObject ReadOptions readOptions,
            Caller caller,
            HttpServletRequest http) {
        turns.requireRoom();
        Uploads.Form form = uploads.openForm(http);
        ObjectNode json = StrictJson.parse(form.part("definition"), "definition");
        // Only a definition that refers to itself needs a name.
        Definition definition =
                drafts.read(json.path("name").stringValue(""), json).forNewDimension();
        var parameters = new UploadParameters(definition, options, readOptions, urlValues);
        try (Upload upload = form.file(readOptions, parameters.readDefaults())) {
            return turns.rehearse(definition, turn -> {
                Definer.setUp(turn, caller.name());
                return loader.preview(
                        turn, parameters.request(turn.dimension(), upload, caller.name(), Optional.empty()));
            });
        }
    }
}
