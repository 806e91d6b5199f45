package dev.hindsight.platform.security;

import io.swagger.v3.oas.annotations.media.Schema;

/** Who sent a request. A controller gets it by declaring a parameter of this type. */
public record Caller(
        Role role,

        @Schema(description = "Stands for the key in load reports. It is no secret.", example = "loader:3fa9c2")
        String name) {

    /** Anyone, while the service runs without keys. */
    public static final Caller ANONYMOUS = new Caller(Role.ADMIN, "anonymous");
}
