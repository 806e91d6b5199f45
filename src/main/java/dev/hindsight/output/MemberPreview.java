package dev.hindsight.output;

import dev.hindsight.history.keys.MemberChange;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@Schema(description = "A member's versions as they are, and as they would be")
public record MemberPreview(
        Map<String, @Nullable Object> key,
        MemberChange.Kind change,
        List<VersionJson> before,
        List<VersionJson> after,

        @Schema(
                description =
                        "Whether the history is too long to show, so that only the first versions that differ are listed")
        boolean truncated) {}
