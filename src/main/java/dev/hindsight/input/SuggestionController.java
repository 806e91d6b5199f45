package dev.hindsight.input;

import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.ExampleObject;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.media.SchemaProperty;
import io.swagger.v3.oas.annotations.parameters.RequestBody;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Dimensions")
class SuggestionController {

    private static final String CSV = """
            Customer ID,Name,Postal code,Balance,Since
            1,Corner Bakery,01067,1234.50,2023-03-25
            2,Harbour Books,20095,7,2023-04-02
            """;
    private static final String JSON = """
            [{"customerId": 1, "name": "Corner Bakery", "postalCode": "01067", "balance": 1234.50, "since": "2023-03-25"}]
            """;
    private static final String ANSWER = """
            {"key": ["customer_id"], "columns": [
              {"name": "customer_id", "type": "integer"}, {"name": "name", "type": "text"},
              {"name": "postal_code", "type": "text"}, {"name": "balance", "type": "decimal"},
              {"name": "since", "type": "date"}]}
            """;

    private final Uploads uploads;
    private final Suggestions suggestions;

    SuggestionController(Uploads uploads, Suggestions suggestions) {
        this.uploads = uploads;
        this.suggestions = suggestions;
    }

    @PostMapping("/api/v1/definition-suggestions")
    @Operation(
            summary = "Suggest a definition for a sample file",
            description = "Takes any format that a load does, and looks at up to 10,000 rows. Stores nothing.")
    @RequestBody(
            required = true,
            content = {
                @Content(mediaType = "text/csv", schema = @Schema(type = "string"), examples = @ExampleObject(CSV)),
                @Content(mediaType = "application/json", examples = @ExampleObject(JSON)),
                @Content(
                        mediaType = "multipart/form-data",
                        schema = @Schema(type = "object"),
                        schemaProperties =
                                @SchemaProperty(name = "file", schema = @Schema(type = "string", format = "binary")))
            })
    @ApiResponse(
            responseCode = "200",
            description = "A body for `PUT /api/v1/dimensions/{name}`.",
            content =
                    @Content(
                            mediaType = "application/json",
                            schema = @Schema(implementation = Suggestion.class),
                            examples = @ExampleObject(ANSWER)))
    Suggestion suggest(HttpServletRequest request, @ParameterObject ReadOptions options) {
        try (Upload upload = uploads.receive(request, options)) {
            return suggestions.suggest(upload);
        }
    }
}
