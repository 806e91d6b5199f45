package dev.hindsight.history.forget;

import dev.hindsight.history.evidence.JournalEntry;
import dev.hindsight.history.evidence.Listings;
import dev.hindsight.history.evidence.MemberEvidence;
import dev.hindsight.history.evidence.Observation;
import dev.hindsight.history.evidence.RowOrder;
import dev.hindsight.history.evidence.Statement;
import dev.hindsight.history.fold.Timeline;
import dev.hindsight.history.ledger.FullLoadChain;
import dev.hindsight.history.ledger.Ledger;
import dev.hindsight.history.ledger.Position;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.time.TimeScale;
import dev.hindsight.model.value.Patch;
import dev.hindsight.model.value.Sequence;
import dev.hindsight.model.value.StateChange;
import dev.hindsight.model.value.Values;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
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
    private boolean listsMember;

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

    /** Whether a full load from the horizon on still has a row for the member. */
    boolean listsMember() {
        return listsMember;
    }

    /** The feed's evidence with this state in place of the absorbed observations. */
    MemberEvidence.OfFeed startingFrom(Patch held, MemberEvidence.OfFeed evidence) {
        Instant justBefore = horizon.minus(1, ChronoUnit.MICROS);
        List<Observation> observations = new ArrayList<>(evidence.observations());
        observations.subList(0, absorbed.size()).clear();
        observations.add(
                0,
                new Observation(
                        justBefore,
                        Observation.Kind.AT_HORIZON,
                        null,
                        new Position(justBefore, 0),
                        0,
                        held,
                        changedAtHorizon ? horizon : justBefore,
                        null));
        return new MemberEvidence.OfFeed(feedId, observations, evidence.corrections());
    }

    /** The rows that stay. */
    List<JournalEntry> remainingRows(List<JournalEntry> rows) {
        Map<Place, Observation> absorbedRows = new HashMap<>();
        absorbed.stream()
                .filter(observation -> observation.kind() != Observation.Kind.LISTED)
                .forEach(row -> absorbedRows.put(new Place(row.given().arrival(), row.row()), row));
        // A snapshot's row may be placed below changes with lower sequences, so the highest of each kind stays.
        Collection<JournalEntry> highest = rows.stream()
                .filter(this::hasForgottenSequence)
                .collect(Collectors.toMap(
                        entry -> sequenceOf(entry).isOfFirstSnapshot(),
                        entry -> entry,
                        BinaryOperator.maxBy(Comparator.comparing(FeedCompaction::sequenceOf))))
                .values();
        List<JournalEntry> remaining = new ArrayList<>();
        for (JournalEntry entry : rows) {
            Statement.Timed row = timed(entry);
            Observation observed = absorbedRows.get(new Place(entry.arrival(), entry.row()));
            if (row.time().isBefore(horizon)) {
                // A row stays without its values while it can date another, so that a log that is sent again changes
                // nothing.
                if (highest.contains(entry)
                        || (hasForgottenSequence(entry)
                                && !row.time().plus(RowOrder.MAX_MOVE).isBefore(horizon))) {
                    remaining.add(saying(entry, StateChange.DELETE));
                }
            } else if (observed == null) {
                remaining.add(entry);
            } else if (row.sequence() != null || (row.change() instanceof Patch) == (state != null)) {
                remaining.add(saying(entry, withinState(row.change())));
            }
        }
        return remaining;
    }

    /** The part of an absorbed change that lasted. Its row keeps that, since a late load could still come before it. */
    private StateChange withinState(StateChange change) {
        if (state == null) {
            return StateChange.DELETE;
        }
        var lasting = new Patch(state.size());
        for (int position = 0; position < state.size(); position++) {
            if (change instanceof Patch said
                    && said.says(position)
                    && Objects.equals(said.get(position), state.get(position))) {
                lasting.say(position, said.get(position));
            }
        }
        return lasting;
    }

    /**
     * The listings that stay. One that later full loads repeat stays where it is, however old, so that an unchanged member has nothing to
     * do with later horizons.
     *
     * @param held the state that is kept for the horizon
     */
    List<JournalEntry> remainingListings(List<JournalEntry> entries, StateChange held) {
        FullLoadChain chain = ledger.chainOf(feedId);
        var listings = new Listings(chain);
        entries.forEach(listings::addStored);
        Position first = chain.stored().ceiling(new Position(horizon, Long.MIN_VALUE));
        if (first == null) {
            return Stream.ofNullable(
                            chain.stored().isEmpty() ? null : chain.stored().last())
                    .flatMap(last -> listings.entryAt(last).stream())
                    .filter(listing -> repeats(listing.statement(), held))
                    .toList();
        }
        Set<Position> silenced = silencedFrom(first, chain);
        silencesLoads = !silenced.isEmpty();
        NavigableSet<Position> turns = new TreeSet<>(silenced);
        turns.add(first);
        silenced.forEach(
                load -> Optional.ofNullable(chain.stored().higher(load)).ifPresent(turns::add));
        entries.forEach(entry -> turns.add(chain.positionOf(entry.arrival())));
        List<JournalEntry> remaining = new ArrayList<>();
        Statement before = new Statement.Unlisted();
        for (Position load : turns.tailSet(first, true)) {
            Statement listing = silenced.contains(load) ? new Statement.Rejected() : listings.at(load);
            listsMember |= !silenced.contains(load) && !(listing instanceof Statement.Unlisted);
            if (!listing.equals(before)) {
                remaining.add(
                        load.equals(first) && !silenced.contains(load)
                                ? listings.entryAt(load).orElseThrow()
                                : new JournalEntry(feedId, load.arrival(), 0, listing));
            }
            before = listing;
        }
        return remaining;
    }

    /**
     * The full loads that must say nothing of the member from now on. A row's own time may have dated its change by the horizon, and
     * so outranked extracts that still showed the old state. The extract that made the state goes on repeating it.
     */
    private Set<Position> silencedFrom(Position first, FullLoadChain chain) {
        Set<Position> silenced = new HashSet<>();
        Position passed = first;
        for (Observation observation : absorbed) {
            boolean isListed = observation.kind() == Observation.Kind.LISTED;
            boolean stays =
                    !observation.date().isBefore(horizon) && observation.equals(absorbed.get(absorbed.size() - 1));
            if (isListed && !stays && observation.given().compareTo(first) >= 0) {
                silenced.add(observation.given());
            }
            // An extract that missed a row stands before that, and so before its own load.
            Position place =
                    isListed && observation.date().isBefore(observation.given().time())
                            ? new Position(observation.date(), Long.MIN_VALUE)
                            : observation.place();
            passed = place.compareTo(passed) > 0 ? place : passed;
        }
        silenced.addAll(chain.stored().subSet(first, passed));
        return silenced;
    }

    private static boolean repeats(Statement listing, StateChange held) {
        return held instanceof Patch kept
                && listing instanceof Statement.Listed listed
                && listed.change() instanceof Patch values
                && IntStream.range(0, values.size())
                        .allMatch(position -> values.get(position) == null
                                || Objects.equals(values.get(position), kept.get(position)));
    }

    private boolean hasForgottenSequence(JournalEntry entry) {
        Statement.Timed row = timed(entry);
        return row.sequence() != null && row.time().isBefore(horizon) && ledger.isActive(feedId, entry.arrival());
    }

    private static JournalEntry saying(JournalEntry entry, StateChange change) {
        Statement.Timed row = timed(entry);
        if (row.change().equals(change)) {
            return entry;
        }
        return entry.saying(
                row instanceof Statement.CurrentRow current
                        ? new Statement.CurrentRow(current.time(), current.ownTime(), change)
                        : row.restated(row.time(), change));
    }

    private static Sequence sequenceOf(JournalEntry entry) {
        return Objects.requireNonNull(timed(entry).sequence());
    }

    private static Statement.Timed timed(JournalEntry entry) {
        return (Statement.Timed) entry.statement();
    }

    private boolean hasEntryAtHorizon(Timeline timeline, Observation last) {
        return last.kind() == Observation.Kind.AT_HORIZON
                ? horizon.equals(last.ownTime())
                : !Objects.equals(timeline.stateAt(tick.justBefore()), timeline.stateAt(tick));
    }
}
