package dev.hindsight.model.definition;

import com.fasterxml.jackson.annotation.JsonValue;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * How old a feed's latest news may be before its status is stale.
 *
 * @param duration in ISO 8601, as it was given, so that days stay days
 */
public record StaleAfter(@JsonValue String duration) {

    private static final Pattern SPELLING =
            Pattern.compile("P(?=.)(\\d{1,5}D)?(T(?=.)(\\d{1,6}H)?(\\d{1,8}M)?(\\d{1,9}(\\.\\d{1,6})?S)?)?");

    /** Gives nothing unless the text is a duration above zero. */
    public static Optional<StaleAfter> parse(String text) {
        return Optional.of(text)
                .filter(SPELLING.asMatchPredicate())
                .filter(spelt -> !Duration.parse(spelt).isZero())
                .map(StaleAfter::new);
    }

    public boolean hasPassed(Instant since, Instant now) {
        return since.plus(Duration.parse(duration)).isBefore(now);
    }
}
