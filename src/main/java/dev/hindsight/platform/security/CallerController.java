package dev.hindsight.platform.security;

import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Access")
class CallerController {

    @GetMapping("/api/v1/caller")
    @Operation(summary = "The role and the name of the key that is sent")
    Caller getCaller(Caller caller) {
        return caller;
    }
}
