package dev.hindsight.source.declared;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import io.swagger.v3.oas.annotations.media.Schema;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

@Schema(description = "A column that rises with every change, so that a run reads only the rows from its highest value")
public record Watermark(
        @Schema(description = "A time, a number or a rowversion", example = "updated_at")
        @JsonProperty(required = true)
        @JsonSetter(nulls = Nulls.FAIL)
        String column,

        @Schema(
                description =
                        "How far below the highest value a run starts: a duration for a time, `PT10M` by default, or a whole number. A number has the default 0 only where the server tells which transactions are open.",
                example = "PT10M")
        @Nullable
        Object lookback) {

    private static final Duration DEFAULT_LOOKBACK = Duration.ofMinutes(10);
    private static final Duration MAX_LOOKBACK = Duration.ofDays(3660);

    void check() {
        SourceDefinition.require(!column.isBlank(), "watermark.column is blank. Name a column such as updated_at.");
        SourceDefinition.require(
                lookbackForTime().isPresent() || lookbackForNumber().isPresent(),
                "watermark.lookback must be a duration of up to ten years, such as \"PT10M\" or \"P2D\", or a whole"
                        + " number. It cannot be negative.");
    }

    /** The lookback for a column of times. Empty if it is no duration. */
    public Optional<Duration> lookbackForTime() {
        if (lookback == null) {
            return Optional.of(DEFAULT_LOOKBACK);
        }
        try {
            return Optional.of(lookback.toString().equals("0") ? Duration.ZERO : Duration.parse(lookback.toString()))
                    .filter(duration -> !duration.isNegative() && duration.compareTo(MAX_LOOKBACK) <= 0);
        } catch (DateTimeParseException notADuration) {
            return Optional.empty();
        }
    }

    /** The lookback for a column of numbers. Empty if it is no number. */
    public Optional<BigDecimal> lookbackForNumber() {
        return Optional.of(lookback == null ? "0" : lookback.toString())
                .filter(text -> text.matches("\\d{1,30}"))
                .map(BigDecimal::new);
    }
}
