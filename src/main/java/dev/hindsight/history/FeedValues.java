package dev.hindsight.history;

import dev.hindsight.model.Column;
import dev.hindsight.model.Definition;
import dev.hindsight.model.Feed;
import dev.hindsight.model.Tick;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** One member's timeline in each of its feeds. */
record FeedValues(Definition definition, Map<Feed, Timeline> timelines) {

    /** The feed whose value the member has in the column at that time. There is none for a null. */
    Optional<Feed> giverOf(Column column, Tick at) {
        int position = definition.columns().indexOf(column);
        Stream<Feed> inPrecedence = column.feeds().isEmpty()
                ? definition.feeds().stream()
                : column.feeds().stream().flatMap(name -> definition.feed(name).stream());
        return inPrecedence
                .filter(feed -> Optional.ofNullable(timelines.get(feed))
                        .map(timeline -> timeline.stateAt(at))
                        .map(state -> state.get(position))
                        .isPresent())
                .findFirst();
    }
}
