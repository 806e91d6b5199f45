package dev.hindsight.status;

import dev.hindsight.api.ApiOutline;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
record StatusController(StatusReader reader) {

    @GetMapping(path = "/api/v1/status", produces = MediaType.APPLICATION_JSON_VALUE)
    @Operation(
            tags = ApiOutline.AUDIT,
            summary = "What failed, went stale or is behind",
            description = "One item for each feed and each target. The answer is 200 whether or not all is healthy.")
    Status getStatus(
            @Parameter(description = "Only this dimension") @RequestParam(required = false) @Nullable
                    String dimension) {
        return dimension == null ? reader.ofAll() : reader.of(dimension);
    }
}
