package dev.hindsight.maintenance;

import dev.hindsight.api.ApiOutline;
import dev.hindsight.catalog.Dimensions;
import dev.hindsight.platform.security.Caller;
import io.swagger.v3.oas.annotations.Operation;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping(path = ApiOutline.DIMENSIONS, produces = MediaType.APPLICATION_JSON_VALUE)
record MaintenanceController(Dimensions dimensions, Maintenance maintenance) {

    @PostMapping("/{name}/verify")
    @Operation(tags = ApiOutline.MEND, summary = "Recompute every member from the loads, and compare")
    Maintenance.Verification verify(@PathVariable String name) {
        return maintenance.verify(dimensions.require(name));
    }

    @PostMapping("/{name}/rebuild")
    @Operation(tags = ApiOutline.MEND, summary = "Recompute every member from the loads, and repair what differs")
    Maintenance.Rebuild rebuild(@PathVariable String name, Caller caller) {
        return maintenance.rebuild(dimensions.require(name), caller.name());
    }
}
