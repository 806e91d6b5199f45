package dev.hindsight.history.origin;

import dev.hindsight.history.evidence.MemberEvidence;
import dev.hindsight.history.fold.FeedTimelines;
import dev.hindsight.history.fold.Timeline;
import dev.hindsight.history.fold.Version;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.Feed;
import dev.hindsight.model.definition.ScdType;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.value.Values;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells which of a member's feeds gave each of its values. */
final class ValueFeeds {

    private final Definition definition;
    private final FeedTimelines timelines;
    private final Map<Feed, Timeline> byFeed = new HashMap<>();
    private final Timeline merged;
    private final ParentValues parents;

    ValueFeeds(Definition definition, MemberEvidence evidence, Timeline merged, ParentValues parents) {
        this.definition = definition;
        this.merged = merged;
        this.parents = parents;
        timelines = new FeedTimelines(definition);
        var blank = new Values(new Object[definition.columns().size()]);
        for (MemberEvidence.OfFeed own : evidence.feeds()) {
            definition.feed(own.feedId()).ifPresent(feed -> byFeed.put(feed, timelines.ofFeed(own, blank)));
        }
    }

    /** The feed of each of the version's values. A null has none, nor has a value that a parent gave. */
    Map<Column, Feed> of(Version version) {
        Map<Column, Feed> feeds = new LinkedHashMap<>();
        for (Column column : definition.attributes()) {
            if (hasValue(version.cells(), definition.columns().indexOf(column))) {
                shownFrom(version, column)
                        .flatMap(at -> giverOf(column, at))
                        .ifPresent(feed -> feeds.put(column, feed));
            }
        }
        return feeds;
    }

    /** The feed whose value the member has in the column at that time. */
    Optional<Feed> giverOf(Column column, Tick at) {
        if (parents.give(column, at)) {
            return Optional.empty();
        }
        int position = definition.columns().indexOf(column);
        return byFeed.entrySet().stream()
                .filter(own ->
                        column.isSaidBy(own.getKey()) && hasValue(own.getValue().stateAt(at), position))
                .map(Map.Entry::getKey)
                .min(Comparator.comparingInt(feed -> timelines.precedenceOf(feed, column)));
    }

    /** The time whose value the version shows: its own, the member's latest or, for Type 0 and a backfill, its first. */
    private Optional<Tick> shownFrom(Version version, Column column) {
        ScdType type = definition.scdTypeOf(column);
        int position = definition.columns().indexOf(column);
        Stream<Tick> withValue = Stream.concat(
                        merged.entries().stream().map(Timeline.Entry::at), parents.timesOf(column).stream())
                .sorted()
                .filter(at -> hasValue(merged.stateAt(at), position) || parents.give(column, at));
        return type.opensVersions()
                ? withValue
                        .filter(at -> !at.isBefore(Objects.requireNonNull(version.livingFrom())))
                        .findFirst()
                : withValue.reduce((earlier, later) -> type.showsLatest() ? later : earlier);
    }

    private static boolean hasValue(@Nullable Values state, int position) {
        return state != null && state.get(position) != null;
    }
}
