package dev.hindsight.definition;

import dev.hindsight.catalog.CautiousClock;
import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.loads.Loads;
import dev.hindsight.model.definition.Definition;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Says what setting or shortening a retention loses. The horizon itself moves later, in a revision of its own. */
@Component
record RetentionLosses(CautiousClock clock, HorizonPreview preview, Loads loads) {

    /** A new dimension has nothing to lose. */
    void acceptForNew(Dimension dimension) {
        dimension.acceptHorizon(dimension.definition().retainsFrom(clock.now()).orElse(null));
    }

    /** Notes how far the first step may go, and gives the loss that this takes, if any. */
    List<String> accept(Dimension dimension, Definition after, Consent consent) {
        Optional<LocalDate> horizon = laterHorizon(dimension, after);
        horizon.ifPresent(
                day -> consent.checkNoOlderRows(dimension, after.timeScale().startOf(day), loads));
        if (horizon.isPresent() || after.rules().retention() == null) {
            dimension.acceptHorizon(horizon.orElse(null));
        }
        return horizon.stream().map(day -> loss(day, "")).toList();
    }

    /** Gives the loss with its counts, which are those under the stored definition. It must be called outside a turn. */
    List<String> count(Dimension dimension, Definition after) {
        return laterHorizon(dimension, after).stream()
                .map(day -> {
                    HorizonPreview.Removed removed = preview.count(dimension, day);
                    return loss(day, " (members: " + removed.members() + ", versions: " + removed.versions() + ")");
                })
                .toList();
    }

    /** Periods are compared by the horizons that they give today, since a month has no fixed length. */
    private Optional<LocalDate> laterHorizon(Dimension dimension, Definition after) {
        if (Objects.equals(
                dimension.definition().rules().retention(), after.rules().retention())) {
            return Optional.empty();
        }
        Instant now = clock.now();
        LocalDate before = dimension.definition().retainsFrom(now).orElse(LocalDate.MIN);
        return after.retainsFrom(now).filter(day -> day.isAfter(before));
    }

    private static String loss(LocalDate horizon, String counts) {
        return "forget for good what held only before " + horizon + counts
                + ", and one more day each day, by its retention";
    }
}
