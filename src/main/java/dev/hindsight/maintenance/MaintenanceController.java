package dev.hindsight.maintenance;

import dev.hindsight.api.ApiOutline;
import dev.hindsight.api.UrlValues;
import dev.hindsight.catalog.Dimensions;
import dev.hindsight.platform.security.Caller;
import io.swagger.v3.oas.annotations.Operation;
import jakarta.servlet.http.HttpServletRequest;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping(path = ApiOutline.DIMENSIONS, produces = MediaType.APPLICATION_JSON_VALUE)
record MaintenanceController(Dimensions dimensions, Maintenance maintenance, Eraser eraser, UrlValues urlValues) {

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

    @PostMapping("/{name}/members/{key}/erase")
    @Operation(
            tags = ApiOutline.REMOVE,
            summary = "Remove a member, or its values in some columns, from everything stored",
            description = "Later loads skip the member, or those values, until it is readmitted.")
    ErasureReceipt erase(
            @PathVariable String name,
            @PathVariable String key,
            ErasureOptions options,
            Caller caller,
            HttpServletRequest request) {
        return eraser.erase(
                dimensions.require(name), definition -> urlValues.member(request, definition), options, caller.name());
    }

    @PostMapping("/{name}/members/{key}/readmit")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    @Operation(tags = ApiOutline.REMOVE, summary = "Let later loads have an erased member, or its erased values, again")
    void readmit(@PathVariable String name, @PathVariable String key, HttpServletRequest request) {
        eraser.readmit(dimensions.require(name), definition -> urlValues.member(request, definition));
    }
}
