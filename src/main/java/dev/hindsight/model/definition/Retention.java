package dev.hindsight.model.definition;

import com.fasterxml.jackson.annotation.JsonValue;
import java.time.LocalDate;
import java.time.Period;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * How long a dimension keeps what has ended.
 *
 * @param period in ISO 8601, as it was given, so that weeks stay weeks
 */
public record Retention(@JsonValue String period) {

    public static final int MAX_YEARS = 1000;

    private static final Pattern SPELLING = Pattern.compile("P(?=.)(\\d{1,6}Y)?(\\d{1,6}M)?(\\d{1,6}W)?(\\d{1,6}D)?");

    /** Gives nothing unless the text is a period of whole days, above zero and within the limit. */
    public static Optional<Retention> parse(String text) {
        return Optional.of(text)
                .filter(SPELLING.asMatchPredicate())
                .map(Period::parse)
                .filter(period ->
                        !period.isZero() && !LocalDate.EPOCH.plus(period).isAfter(LocalDate.EPOCH.plusYears(MAX_YEARS)))
                .map(period -> new Retention(text));
    }

    LocalDate horizonOn(LocalDate today) {
        return today.minus(Period.parse(period));
    }
}
