package dev.hindsight.history.forget;

import dev.hindsight.history.evidence.JournalEntry;
import dev.hindsight.history.evidence.Observation;
import dev.hindsight.history.evidence.Statement;
import dev.hindsight.history.fold.Timeline;
import dev.hindsight.history.ledger.FullLoadChain;
import dev.hindsight.history.ledger.Ledger;
import dev.hindsight.history.ledger.Position;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.time.TimeScale;
import dev.hindsight.model.value.Patch;
import dev.hindsight.model.value.StateChange;
import dev.hindsight.model.value.Values;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Replaces one feed's entries of a member, up to and including the horizon's tick, by the state that they led to. */
final class FeedCompaction {

    private record Place(long arrival, long row) {}

    private final Instant horizon;
    private final Tick tick;
    private final TimeScale scale;
    private final Ledger ledger;
    private final int feedId;

    /** The first observations, through the last that is dated before the horizon or changed the state by its tick. */
    private List<Observation> absorbed = List.of();

    private final Set<Long> changingLoads = new HashSet<>();
    private @Nullable Values state;
    private @Nullable Tick firstChange;
    private boolean changedAtHorizon;
    private boolean silencesLoads;

    FeedCompaction(int feedId, Instant horizon, TimeScale scale, Ledger ledger) {
        this.feedId = feedId;
        this.horizon = horizon;
        this.scale = scale;
        this.ledger = ledger;
        tick = scale.cut(horizon);
    }

    void replay(List<Observation> observations, Timeline timeline) {
        Set<Long> changing = new HashSet<>();
        for (int index = 0; index < observations.size(); index++) {
            Observation observation = observations.get(index);
            Tick change = timeline.observe(observation);
            if (change == null && observation.kind() == Observation.Kind.AT_HORIZON) {
                change = scale.cut(observation.date());
            }
            if (change != null && !observation.given().time().isBefore(horizon)) {
                changing.add(observation.given().arrival());
            }
            boolean changesByHorizon = change != null && !tick.isBefore(change);
            if (changesByHorizon || observation.date().isBefore(horizon)) {
                absorbed = observations.subList(0, index + 1);
                changingLoads.addAll(changing);
                changing.clear();
                state = timeline.stateAt(Tick.OPEN);
                firstChange = firstChange == null ? change : firstChange;
                changedAtHorizon = hasEntryAtHorizon(timeline, observation);
            }
        }
    }

    /** Whether the feed knew the member by the horizon's tick. Only then does it need a state there. */
    boolean knewMember() {
        return firstChange != null;
    }

    boolean changedBeforeHorizon() {
        return firstChange != null && firstChange.isBefore(tick);
    }

    /** The state at the horizon before any correction, or null if the member was absent. */
    @Nullable
    Values state() {
        return state;
    }

    boolean changedAtHorizon() {
        return changedAtHorizon;
    }

    /** The arrivals of the loads that are dated from the horizon on, and whose changes are part of the state. */
    Set<Long> changingLoads() {
        return changingLoads;
    }

    /** Whether a full load from the horizon on now says something else than it did. */
    boolean silencesLoads() {
        return silencesLoads;
    }

    /** The rows that stay. The one with the highest sequence stays without its values, so that a log that is sent again changes nothing. */
    List<JournalEntry> remainingRows(List<JournalEntry> rows) {
        Set<Place> gone = new HashSet<>();
        absorbed.stream()
                .filter(observation -> observation.kind() != Observation.Kind.LISTED && !stays(observation))
                .forEach(observation -> gone.add(new Place(observation.given().arrival(), observation.row())));
        Optional<JournalEntry> highest = rows.stream()
                .filter(this::hasForgottenSequence)
                .max(Comparator.comparing(
                        entry -> Objects.requireNonNull(((Statement.Timed) entry.statement()).sequence())));
        List<JournalEntry> remaining = new ArrayList<>();
        for (JournalEntry entry : rows) {
            var row = (Statement.Timed) entry.statement();
            if (highest.equals(Optional.of(entry))) {
                remaining.add(new JournalEntry(
                        feedId, entry.arrival(), entry.row(), row.restated(row.time(), StateChange.DELETE)));
            } else if (!row.time().isBefore(horizon) && !gone.contains(new Place(entry.arrival(), entry.row()))) {
                remaining.add(entry);
            }
        }
        return remaining;
    }

    /**
     * The listings that stay. One that later full loads repeat stays where it is, however old, so that an unchanged member has nothing to
     * do with later horizons.
     */
    List<JournalEntry> remainingListings(List<JournalEntry> entries) {
        if (entries.isEmpty()) {
            return List.of();
        }
        FullLoadChain chain = ledger.chainOf(feedId);
        NavigableMap<Position, JournalEntry> listings = new TreeMap<>();
        entries.forEach(entry -> listings.put(chain.positionOf(entry.arrival()), entry));
        Position afterHorizon = chain.stored().ceiling(new Position(horizon, Long.MIN_VALUE));
        if (afterHorizon == null) {
            return Stream.of(listings.lastEntry().getValue())
                    .filter(this::repeatsState)
                    .toList();
        }
        Position firstToSpeak = firstToSpeak(chain, afterHorizon);
        silencesLoads = !afterHorizon.equals(firstToSpeak);
        List<JournalEntry> remaining = new ArrayList<>();
        if (silencesLoads) {
            remaining.add(new JournalEntry(feedId, afterHorizon.arrival(), 0, new Statement.Rejected()));
        }
        if (firstToSpeak != null) {
            JournalEntry inEffect = Optional.ofNullable(listings.floorEntry(firstToSpeak))
                    .map(Map.Entry::getValue)
                    .orElse(null);
            Statement listing = inEffect == null ? new Statement.Unlisted() : inEffect.statement();
            if (silencesLoads) {
                remaining.add(new JournalEntry(feedId, firstToSpeak.arrival(), 0, listing));
            } else if (inEffect != null && !(listing instanceof Statement.Unlisted)) {
                remaining.add(inEffect);
            }
            remaining.addAll(listings.tailMap(firstToSpeak, false).values());
        }
        return remaining;
    }

    /**
     * A row's own time may have dated its change before the horizon, and so outranked extracts that still showed the old state. Those
     * must say nothing of the member from now on.
     */
    private @Nullable Position firstToSpeak(FullLoadChain chain, Position afterHorizon) {
        Position passed = new Position(horizon, Long.MIN_VALUE);
        for (Observation observation : absorbed) {
            Position place = observation.kind() == Observation.Kind.LISTED ? observation.given() : observation.place();
            boolean isPassed = observation.kind() == Observation.Kind.LISTED && !stays(observation);
            Position next = isPassed ? new Position(place.time(), place.arrival() + 1) : place;
            passed = next.compareTo(passed) > 0 ? next : passed;
        }
        return afterHorizon.compareTo(passed) >= 0
                ? afterHorizon
                : chain.stored().ceiling(passed);
    }

    /** The last absorbed observation only repeats the state. It stays if a late load could still come before it. */
    private boolean stays(Observation observation) {
        return !observation.date().isBefore(horizon) && observation.equals(absorbed.get(absorbed.size() - 1));
    }

    private boolean repeatsState(JournalEntry listing) {
        return state != null
                && listing.statement() instanceof Statement.Listed listed
                && listed.change() instanceof Patch values
                && values.changesNothingIn(state);
    }

    private boolean hasForgottenSequence(JournalEntry entry) {
        var row = (Statement.Timed) entry.statement();
        return knewMember()
                && row.sequence() != null
                && row.time().isBefore(horizon)
                && ledger.isActive(feedId, entry.arrival());
    }

    private boolean hasEntryAtHorizon(Timeline timeline, Observation last) {
        return last.kind() == Observation.Kind.AT_HORIZON
                ? horizon.equals(last.ownTime())
                : !Objects.equals(timeline.stateAt(tick.justBefore()), timeline.stateAt(tick));
    }
}
