package dev.hindsight.definition;

import dev.hindsight.api.ApiOutline;
import dev.hindsight.api.FileBody;
import dev.hindsight.input.ReadOptions;
import dev.hindsight.input.suggest.Suggestion;
import dev.hindsight.input.suggest.Suggestions;
import dev.hindsight.input.upload.Upload;
import dev.hindsight.input.upload.Uploads;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import jakarta.servlet.http.HttpServletRequest;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
class SuggestionController {

    private final Uploads uploads;
    private final Suggestions suggestions;

    SuggestionController(Uploads uploads, Suggestions suggestions) {
        this.uploads = uploads;
        this.suggestions = suggestions;
    }

    @PostMapping("/api/v1/definition-suggestions")
    @Operation(
            tags = ApiOutline.DECLARE,
            summary = "Suggest a definition for a sample file",
            description =
                    "Takes any format that a load does. Types fit the whole file, and the key its first 10,000 rows. For a history table, the answer says how to import it. Stores nothing.")
    @ApiResponse(responseCode = "200", description = "A body for `PUT /api/v1/dimensions/{name}`")
    @FileBody(
            json = """
            [{"Customer ID": 1, "Postal code": "01067", "Balance": 1234.5, "Since": "2023-03-25"},
             {"Customer ID": 2, "Postal code": "20095", "Balance": 7, "Since": "2023-04-02"}]
            """,
            csv = "Customer ID,Postal code,Balance,Since\n1,01067,1234.5,2023-03-25\n2,20095,7,2023-04-02\n")
    Suggestion suggestDefinition(HttpServletRequest request, @ParameterObject ReadOptions options) {
        try (Upload upload = uploads.receive(request, options)) {
            return suggestions.suggest(upload);
        }
    }
}
