package dev.hindsight.maintenance.forget;

import dev.hindsight.api.ApiOutline;
import dev.hindsight.api.UrlValues;
import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Dimensions;
import dev.hindsight.catalog.Turns;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.platform.security.Caller;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping(path = ApiOutline.DIMENSIONS, produces = MediaType.APPLICATION_JSON_VALUE)
record ForgetController(Dimensions dimensions, Turns turns, Forgetter forgetter) {

    @PostMapping("/{name}/forget")
    @Operation(
            tags = ApiOutline.REMOVE,
            summary = "Remove, for good, whatever held only before a day",
            description = "The start of that day becomes the dimension's horizon. It never moves back.")
    Forgotten forget(
            @PathVariable String name,
            @Parameter(description = "The first day that is kept", example = "2019-01-01") @RequestParam String before,
            @Parameter(description = "The name again. A dry run needs none.") @RequestParam(required = false) @Nullable
                    String confirm,
            @Parameter(description = "Give the counts, and forget nothing") @RequestParam(defaultValue = "false")
                    boolean dryRun,
            Caller caller) {
        Dimension dimension = dimensions.require(name);
        LocalDate day = UrlValues.day("before", before);
        if (!dryRun && !name.equals(confirm)) {
            throw ErrorCode.INVALID_PARAMETER.problem(
                    "Forgetting cannot be undone. dryRun=true shows what would go. To forget it, send confirm=" + name
                            + ".");
        }
        return turns.take(
                dimension, turn -> dryRun ? forgetter.preview(turn, day) : forgetter.forget(turn, day, caller.name()));
    }
}
