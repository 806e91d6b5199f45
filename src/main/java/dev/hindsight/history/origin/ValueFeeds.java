package dev.hindsight.history.origin;

import dev.hindsight.history.evidence.MemberEvidence;
import dev.hindsight.history.fold.FeedTimelines;
import dev.hindsight.history.fold.FeedValues;
import dev.hindsight.history.fold.Timeline;
import dev.hindsight.history.fold.Version;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.Feed;
import dev.hindsight.model.definition.ScdType;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.value.Values;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells which feed gave each value of a version. */
public final class ValueFeeds {

    private final Definition definition;
    private final FeedTimelines timelines;

    public ValueFeeds(Definition definition) {
        this.definition = definition;
        timelines = new FeedTimelines(definition);
    }

    /** A column that the version shows as null has none. */
    public Map<Column, Feed> of(Version version, MemberEvidence evidence) {
        var blank = new Values(new Object[definition.columns().size()]);
        List<Timeline.Entry> living = timelines.merged(evidence.feeds(), blank).entries().stream()
                .filter(entry -> entry.state() != null)
                .toList();
        FeedValues values = timelines.valuesOf(evidence, blank);
        Map<Column, Feed> origins = new LinkedHashMap<>();
        for (Column column : definition.attributes()) {
            int position = definition.columns().indexOf(column);
            if (version.cells().get(position) != null) {
                shownFrom(version, column, living)
                        .flatMap(at -> values.giverOf(column, at))
                        .ifPresent(feed -> origins.put(column, feed));
            }
        }
        return origins;
    }

    /** The time whose value the version shows: its own, the member's latest or, for Type 0 and a backfill, its first. */
    private Optional<Tick> shownFrom(Version version, Column column, List<Timeline.Entry> living) {
        int position = definition.columns().indexOf(column);
        ScdType type = definition.scdTypeOf(column);
        Stream<Timeline.Entry> withValue = living.stream().filter(entry -> hasValue(entry.state(), position));
        if (type.opensVersions()) {
            return withValue
                    .map(Timeline.Entry::at)
                    .filter(at -> !at.isBefore(Objects.requireNonNull(version.livingFrom())))
                    .findFirst();
        }
        return withValue.map(Timeline.Entry::at).reduce((earlier, later) -> type.showsLatest() ? later : earlier);
    }

    private static boolean hasValue(@Nullable Values state, int position) {
        return state != null && state.get(position) != null;
    }
}
