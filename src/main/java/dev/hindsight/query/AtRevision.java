package dev.hindsight.query;

import io.swagger.v3.oas.annotations.Parameter;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;

/** Which revision to read: by default, the latest. */
@ParameterObject
public record AtRevision(
        @Parameter(description = REVISION) @Nullable Long revision,
        @Parameter(description = KNOWN_AT) @Nullable String knownAt) {

    public static final String REVISION =
            "Read the dimension as it stood at this revision. One that was replaced by the horizon is 410.";
    public static final String KNOWN_AT =
            "Read the dimension as it stood at this date or time. One before the horizon is 410.";

    public boolean isLatest() {
        return revision == null && knownAt == null;
    }
}
