package dev.hindsight.status;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Dimensions;
import dev.hindsight.cdc.RecentlySkipped;
import dev.hindsight.delivery.TargetStandings;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.data.domain.Limit;
import org.springframework.stereotype.Service;

/** Works the status out from the catalog, so every instance tells the same, after a restart too. */
@Service
record StatusReader(
        Dimensions dimensions, FeedActivities feeds, TargetStandings targets, RecentlySkipped skipped, Clock clock) {

    /** A definition may be a megabyte long, and have a thousand feeds. */
    private static final Limit DIMENSIONS_AT_ONCE = Limit.of(50);

    Status ofAll() {
        return of(Stream.iterate(
                dimensions.findAfter("", DIMENSIONS_AT_ONCE),
                some -> !some.isEmpty(),
                some -> dimensions.findAfter(some.get(some.size() - 1).name(), DIMENSIONS_AT_ONCE)));
    }

    Status of(String dimension) {
        return of(Stream.of(List.of(dimensions.require(dimension))));
    }

    private Status of(Stream<List<Dimension>> batches) {
        Instant now = clock.instant();
        List<Status.Item> items = new ArrayList<>();
        List<OverdueRetention> overdue = new ArrayList<>();
        batches.forEach(batch -> {
            Map<Long, List<FeedActivity>> activities = feeds.of(batch);
            Map<Long, List<TargetStandings.Named>> standings = targets.of(batch, now);
            for (Dimension dimension : batch) {
                activities.getOrDefault(dimension.id(), List.of()).forEach(feed -> items.add(feed.item(now)));
                standings.getOrDefault(dimension.id(), List.of()).forEach(target -> items.add(item(dimension, target)));
                OverdueRetention.of(dimension, now).ifPresent(overdue::add);
            }
        });
        return Status.of(items, overdue, skipped.list(now));
    }

    private static Status.Item item(Dimension dimension, TargetStandings.Named target) {
        Status.State state = switch (target.status()) {
            case CURRENT -> Status.State.OK;
            case BEHIND -> Status.State.BEHIND;
            case FAILED -> Status.State.FAILED;
        };
        return new Status.Item(dimension.name(), null, target.target(), state, target.detail(), null);
    }
}
