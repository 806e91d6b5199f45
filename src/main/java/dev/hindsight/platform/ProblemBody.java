package dev.hindsight.platform;

import static io.swagger.v3.oas.annotations.media.Schema.RequiredMode.REQUIRED;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.model.problem.RowError;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;

/** A {@link Problem} as clients see it. */
@Schema(name = "Problem", description = "Why a request was refused, in the form of RFC 9457.")
public record ProblemBody(
        @Schema(
                description = "The page that explains the code.",
                example = "/docs/errors#not-found",
                requiredMode = REQUIRED)
        String type,

        @Schema(example = "Not found", requiredMode = REQUIRED)
        String title,

        @Schema(example = "404", requiredMode = REQUIRED) int status,

        @Schema(
                description = "The cause and the way out.",
                example = "There is no dimension 'order'.",
                requiredMode = REQUIRED)
        String detail,

        @Schema(description = "Stable, for programs to test.", example = "not-found", requiredMode = REQUIRED)
        String code,

        @Schema(description = "Up to 100 faults in rows, if rows are the cause.")
        @JsonInclude(JsonInclude.Include.NON_EMPTY)
        List<RowError> errors) {

    public static ProblemBody of(Problem problem) {
        ErrorCode code = problem.code();
        return new ProblemBody(
                "/docs/errors#" + code.code(),
                code.title(),
                code.status(),
                problem.detail(),
                code.code(),
                problem.errors());
    }
}
