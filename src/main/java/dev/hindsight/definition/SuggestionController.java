package dev.hindsight.definition;

import dev.hindsight.api.ApiOutline;
import dev.hindsight.api.FileBody;
import dev.hindsight.input.spec.ReadOptions;
import dev.hindsight.input.suggest.Suggestion;
import dev.hindsight.input.suggest.Suggestions;
import dev.hindsight.input.upload.Upload;
import dev.hindsight.input.upload.Uploads;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.time.NameDates;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
record SuggestionController(Uploads uploads, Suggestions suggestions) {

    record TimeSuggestion(@Nullable String effectiveAt) {}

    private static final int MAX_FILES = 12;
    private static final int MAX_NAME_LENGTH = 255;

    @PostMapping("/api/v1/definition-suggestions")
    @Operation(
            tags = ApiOutline.DECLARE,
            summary = "Suggest a definition for a sample file",
            description =
                    "Takes any format that a load does. Types fit the whole file, and the key its first 10,000 rows. A form may have up to 12 extracts, oldest first, which gives the key that most rows keep. For a history table, the answer says how to import it. Stores nothing.")
    @ApiResponse(responseCode = "200", description = "A body for `PUT /api/v1/dimensions/{name}`")
    @FileBody(
            json = """
            [{"Customer ID": 1, "Postal code": "01067", "Balance": 1234.5, "Since": "2023-03-25"},
             {"Customer ID": 2, "Postal code": "20095", "Balance": 7, "Since": "2023-04-02"}]
            """,
            csv = "Customer ID,Postal code,Balance,Since\n1,01067,1234.5,2023-03-25\n2,20095,7,2023-04-02\n")
    Suggestion suggestDefinition(
            HttpServletRequest request,
            @ParameterObject ReadOptions options,
            @Parameter(description = "How many rows with too many or too few cells to leave out, as a load would")
                    @RequestParam(defaultValue = "0")
                    long maxRejects) {
        List<Upload> files = uploads.receiveUpTo(MAX_FILES, request, options);
        try {
            return suggestions.suggest(maxRejects, files.toArray(Upload[]::new));
        } finally {
            files.forEach(Upload::close);
        }
    }

    @GetMapping("/api/v1/time-suggestions")
    @Operation(
            tags = ApiOutline.DECLARE,
            summary = "Find the date in a file's name",
            description = "As the command line and the console do. A name that could mean several times is refused.")
    @ApiResponse(responseCode = "200", description = "A load's `effectiveAt`, or null if the name has no date")
    TimeSuggestion suggestTime(
            @Parameter(description = "Without its folder", example = "crm_20240301.csv") @RequestParam
                    String fileName) {
        if (fileName.length() > MAX_NAME_LENGTH) {
            throw ErrorCode.INVALID_PARAMETER.problem("fileName may have up to " + MAX_NAME_LENGTH + " characters.");
        }
        return new TimeSuggestion(NameDates.in(fileName).orElse(null));
    }
}
