package dev.hindsight.history.fold;

import dev.hindsight.history.evidence.MemberEvidence;
import dev.hindsight.history.ledger.Position;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.value.Values;
import java.util.Optional;

/** A member as one feed knows it, which no version shows if the dimension has other feeds. */
public final class MemberInFeed {

    private final FeedTimelines timelines;
    private final MemberEvidence.OfFeed evidence;
    private final Values blank;

    MemberInFeed(FeedTimelines timelines, MemberEvidence.OfFeed evidence, Values blank) {
        this.timelines = timelines;
        this.evidence = evidence;
        this.blank = blank;
    }

    public boolean hasEverLived() {
        return !timelines.ofFeed(evidence, blank).entries().isEmpty();
    }

    /** The member's state in the feed's timeline, if it lives there then. */
    public Optional<Values> stateAt(Tick time) {
        return Optional.ofNullable(timelines.ofFeed(evidence, blank).stateAt(time));
    }

    /** The state in which the observations before a load leave the member, whatever corrections and later loads say. */
    public Optional<Values> stateObservedBefore(Position load) {
        Timeline timeline = timelines.start(evidence.feedId(), blank);
        evidence.observations().stream()
                .filter(observation -> observation.given().compareTo(load) < 0)
                .forEach(timeline::observe);
        return Optional.ofNullable(timeline.stateAt(Tick.OPEN));
    }
}
