package dev.hindsight.load.report;

import io.swagger.v3.oas.annotations.media.Schema;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@Schema(description = "A row whose end does not meet its member's next row")
public record UnmetEnd(
        Kind kind,
        Map<String, @Nullable Object> key,
        long row,

        @Schema(description = "Null if the row has none") @Nullable
        String end,

        String nextStart) {

    public enum Kind {
        OVERLAP,
        GAP
    }
}
