package dev.hindsight.status;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.loads.Load;
import dev.hindsight.model.definition.Feed;
import dev.hindsight.model.time.TimeScale;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a feed has done lately, and the state that this puts it in.
 *
 * @param lastLoad the last that has ended, but for failed runs that no longer count
 * @param latestTime of its active loads
 * @param lastGoodRun of its source, with or without a load
 */
record FeedActivity(
        Dimension dimension,
        Feed feed,
        Optional<Load> lastLoad,
        Optional<Instant> latestTime,
        Optional<Instant> lastGoodRun) {

    Status.Item item(Instant now) {
        TimeScale scale = dimension.definition().timeScale();
        if (feed.until() != null && !now.isBefore(scale.startOf(feed.until()))) {
            return item(Status.State.OK, "It ended on " + feed.until() + ".");
        }
        return failure()
                .map(detail -> item(Status.State.FAILED, detail))
                .or(() -> staleness(now).map(detail -> item(Status.State.STALE, detail)))
                .orElseGet(() -> item(
                        Status.State.OK,
                        standingLastLoad().flatMap(FeedActivity::leftUndone).orElse(null)));
    }

    private Optional<String> failure() {
        return lastLoad.flatMap(load ->
                load.failure().map(failure -> "Load %d failed: %s".formatted(load.id(), failure.detail())));
    }

    private Optional<String> staleness(Instant now) {
        return Optional.ofNullable(dimension.definition().guardsOf(feed).staleAfter())
                .filter(limit -> Stream.concat(latestTime.stream(), lastGoodRun.stream())
                        .allMatch(time -> limit.hasPassed(time, now)))
                .map(limit -> latestTime
                                .map(time -> "Its latest load is as of " + shown(time))
                                .orElse("It has no active load")
                        + lastGoodRun
                                .map(run -> ", its source last ran well at " + run.truncatedTo(ChronoUnit.SECONDS))
                                .orElse("")
                        + ", and staleAfter is " + limit.duration() + ".");
    }

    /** The bad rows of a load that was taken back need no mending. */
    private Optional<Load> standingLastLoad() {
        return lastLoad.filter(load -> load.state() == Load.State.APPLIED);
    }

    private static Optional<String> leftUndone(Load load) {
        return load.rejected() > 0
                ? Optional.of("Load %d set %d of its rows aside%s."
                        .formatted(load.id(), load.rejected(), load.holdsDeletes() ? ", and held its deletes" : ""))
                : Optional.empty();
    }

    private Status.Item item(Status.State state, @Nullable String detail) {
        return new Status.Item(
                dimension.name(),
                feed.name(),
                null,
                state,
                detail,
                new Status.FeedLoads(
                        latestTime.map(this::shown).orElse(null),
                        latestTime.orElse(null),
                        lastLoad.map(Load::id).orElse(null),
                        standingLastLoad().map(Load::rejected).orElse(0L),
                        standingLastLoad().filter(Load::holdsDeletes).isPresent()));
    }

    private String shown(Instant time) {
        return dimension.definition().timeScale().showLoadTime(time).toString();
    }
}
