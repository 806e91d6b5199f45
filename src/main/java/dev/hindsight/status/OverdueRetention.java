package dev.hindsight.status;

import dev.hindsight.catalog.Dimension;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Optional;

@Schema(description = "A retention whose daily step fails, or is on hold")
record OverdueRetention(String dimension, String detail) {

    /** Every dimension's step is due at midnight, and waits for its turn. */
    private static final Duration GRACE = Duration.ofHours(3);

    static Optional<OverdueRetention> of(Dimension dimension, Instant now) {
        LocalDate accepted = dimension.acceptedHorizon();
        return dimension
                .definition()
                .retainsFrom(now.minus(GRACE))
                // A retention that was set today has had no midnight yet.
                .filter(day -> accepted != null && day.isAfter(accepted))
                .filter(dimension::hasYetToForgetBefore)
                .map(day -> new OverdueRetention(
                        dimension.name(),
                        "Its retention has not moved the horizon to %s. The service's log says why.".formatted(day)));
    }
}
