package dev.hindsight.output;

import dev.hindsight.history.MemberChange;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import java.util.Map;

@Schema(description = "A member's versions as they are, and as they would be")
public record MemberPreview(
        Map<String, Object> key, MemberChange.Kind change, List<VersionJson> before, List<VersionJson> after) {}
