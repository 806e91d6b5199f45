package dev.hindsight.maintenance.forget;

import dev.hindsight.catalog.CautiousClock;
import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Turns;
import dev.hindsight.definition.HorizonPreview;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Objects;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Decides how far a dimension's retention moves its horizon, and moves it. */
@Component
record RetentionSteps(Turns turns, Forgetter forgetter, CautiousClock clock) implements HorizonPreview {

    private static final String CALLER = "retention";

    /** A longer step may come from a wrong clock that the service and the database share, so a person must ask for it. */
    private static final int MAX_DAYS = 60;

    private static final Logger LOG = LoggerFactory.getLogger(RetentionSteps.class);

    /** The horizon that the retention gives, if the dimension's is before it. */
    static Optional<LocalDate> due(Dimension dimension, Instant now) {
        return dimension.definition().retainsFrom(now).filter(dimension::hasYetToForgetBefore);
    }

    /** Takes the step that is due. That is decided in the turn, since another instance may have taken it. */
    void take(Dimension dimension) {
        turns.take(
                dimension,
                turn -> due(turn.dimension(), clock.now())
                        .filter(day -> mayGoUnattended(turn.dimension(), day))
                        .map(day -> forgetter.forget(turn, day, CALLER)));
    }

    @Override
    public Removed count(Dimension dimension, LocalDate horizon) {
        return turns.take(dimension, turn -> {
            if (!turn.dimension().isPopulated() || !turn.dimension().hasYetToForgetBefore(horizon)) {
                return new Removed(0, 0);
            }
            Forgotten forgotten = forgetter.preview(turn, horizon);
            return new Removed(forgotten.members(), forgotten.versions());
        });
    }

    private static boolean mayGoUnattended(Dimension dimension, LocalDate day) {
        LocalDate accepted = Objects.requireNonNull(dimension.acceptedHorizon());
        LocalDate from =
                dimension.hasYetToForgetBefore(accepted) ? accepted : Objects.requireNonNull(dimension.horizonDay());
        if (day.isAfter(from.plusDays(MAX_DAYS))) {
            LOG.warn(
                    "The retention of {} is on hold: it would move the horizon from {} to {}, and moves it by at most {} days at once. If the clock is right, run: hindsight forget {} --before {} --confirm {}",
                    dimension.name(),
                    from,
                    day,
                    MAX_DAYS,
                    dimension.name(),
                    day,
                    dimension.name());
            return false;
        }
        return true;
    }
}
