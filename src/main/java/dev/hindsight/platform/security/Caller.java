package dev.hindsight.platform.security;

import io.swagger.v3.oas.annotations.media.Schema;
import java.security.Principal;

/** Who sent a request. It is the request's principal, so a controller gets it by declaring a parameter of this type. */
public record Caller(
        Role role,

        @Schema(description = "Stands for the key in load reports. It is no secret.", example = "loader:3fa9c2")
        String name)
        implements Principal {

    /** Anyone, while the service runs without keys. */
    public static final Caller ANONYMOUS = new Caller(Role.ADMIN, "anonymous");

    @Override
    public String getName() {
        return name;
    }
}
