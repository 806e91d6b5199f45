package dev.hindsight.history.fold;

import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.Feed;
import dev.hindsight.model.time.Tick;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** One member's timeline in each of its feeds. */
public record FeedValues(Definition definition, Map<Feed, Timeline> timelines) {

    /** The feed whose value the member has in the column at that time. There is none for a null. */
    public Optional<Feed> giverOf(Column column, Tick at) {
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
