package dev.hindsight.cdc;

import dev.hindsight.api.ApiOutline;
import dev.hindsight.catalog.Turns;
import dev.hindsight.cdc.EventRouter.RoutedEvents;
import dev.hindsight.input.spec.ReadOptions;
import dev.hindsight.input.upload.Upload;
import dev.hindsight.input.upload.Uploads;
import dev.hindsight.platform.security.Caller;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.ExampleObject;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.parameters.RequestBody;
import jakarta.servlet.http.HttpServletRequest;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
record ChangeEventController(Turns turns, Uploads uploads, EventRouter router) {

    private static final String EXAMPLE = """
            [{"op": "u", "after": {"id": 1, "name": "Fjord Foods", "city": "Bergen"},
              "source": {"connector": "postgresql", "schema": "public", "table": "customer", "lsn": 24023128,
                         "ts_ms": 1704110400000}}]
            """;

    @PostMapping(path = "/api/v1/change-events", produces = MediaType.APPLICATION_JSON_VALUE)
    @Operation(
            tags = ApiOutline.LOAD,
            summary = "Load Debezium change events of any tables",
            description =
                    "Each goes to every feed whose `loadDefaults` has its `table`. Sending a batch again is harmless.")
    @RequestBody(
            description = "Events with or without their schemas: one, an array, or JSON Lines.",
            required = true,
            content =
                    @Content(
                            mediaType = MediaType.APPLICATION_JSON_VALUE,
                            schema = @Schema(implementation = Object[].class),
                            examples = @ExampleObject(EXAMPLE)))
    RoutedEvents loadChangeEvents(Caller caller, HttpServletRequest http) {
        turns.requireRoom();
        try (Upload batch = uploads.receive(http, ReadOptions.DEBEZIUM)) {
            return router.route(batch, caller.name());
        }
    }
}
