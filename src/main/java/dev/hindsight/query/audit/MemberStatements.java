package dev.hindsight.query.audit;

import dev.hindsight.history.evidence.JournalEntry;
import dev.hindsight.history.evidence.Listings;
import dev.hindsight.history.evidence.Observation;
import dev.hindsight.history.evidence.Statement;
import dev.hindsight.history.ledger.FullLoadChain;
import dev.hindsight.history.ledger.Ledger;
import dev.hindsight.history.ledger.Position;
import dev.hindsight.model.time.TimeScale;
import dev.hindsight.query.DimensionAtRevision;
import dev.hindsight.store.journal.Journal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What each load said of one member, active or not, in time order. A full load that repeats an earlier row says it too. */
final class MemberStatements {

    /**
     * One statement, at the time of its row or its load.
     *
     * @param stored null for a full load that lacks a member which no earlier one had
     * @param isState whether it stands for the member's state at the horizon, and so for no one load
     */
    record Placed(
            int feedId,
            Position position,
            long row,
            Statement withoutValues,
            Journal.@Nullable Outline stored,
            boolean isState) {

        Placed(int feedId, Position position, long row, Statement withoutValues, Journal.@Nullable Outline stored) {
            this(feedId, position, row, withoutValues, stored, /* isState= */ false);
        }

        Placed at(Instant time, boolean asState) {
            return new Placed(feedId, new Position(time, position.arrival()), row, withoutValues, stored, asState);
        }
    }

    private MemberStatements() {}

    /**
     * @param ledger the ledger at the revision that is read
     * @param latest today's ledger, since the journal holds the differences between the full loads that are stored now
     */
    static List<Placed> of(List<Journal.Outline> outlines, Ledger ledger, Ledger latest, DimensionAtRevision reading) {
        List<Placed> all = new ArrayList<>();
        Map<Integer, Listings> listingsByFeed = new HashMap<>();
        Map<JournalEntry, Journal.Outline> outlineOfListing = new HashMap<>();
        for (Journal.Outline outline : outlines) {
            JournalEntry entry = outline.withoutValues();
            Listings listings =
                    listingsByFeed.computeIfAbsent(entry.feedId(), feed -> new Listings(latest.chainOf(feed)));
            if (entry.statement() instanceof Statement.Listing) {
                listings.addStored(entry);
                outlineOfListing.put(entry, outline);
            }
            timeOf(entry.statement(), reading.scale())
                    .ifPresent(time -> all.add(new Placed(
                            entry.feedId(),
                            new Position(time, entry.arrival()),
                            entry.row(),
                            entry.statement(),
                            outline)));
        }
        listingsByFeed.forEach((feed, listings) -> ledger.chainOf(feed)
                .stored()
                .forEach(load -> all.add(new Placed(
                        feed,
                        load,
                        0,
                        listings.at(load),
                        listings.entryAt(load).map(outlineOfListing::get).orElse(null)))));
        all.removeIf(placed -> placed.position().arrival() > reading.revision());
        all.sort(Observation.<Placed>byTimeWithEndsFirst(
                        placed -> placed.position().time(), placed -> placed.withoutValues() instanceof Statement.End)
                .thenComparing(Placed::position)
                .thenComparingLong(Placed::row));
        return withoutRepeatedAbsences(
                reading.dimension()
                        .horizon()
                        .map(horizon -> from(horizon, all, ledger))
                        .orElse(all),
                ledger);
    }

    /**
     * Gives each feed one state for all that is dated before the horizon. That is the stored one, or else the row of a member which never
     * changed. A correction that reaches over the horizon starts there, and so does a member that is only inferred.
     */
    private static List<Placed> from(Instant horizon, List<Placed> all, Ledger ledger) {
        Map<Integer, Placed> states = new TreeMap<>();
        List<Placed> later = new ArrayList<>();
        for (Placed placed : all) {
            Statement statement = placed.withoutValues();
            if (!placed.position().time().isBefore(horizon)) {
                later.add(placed);
            } else if (statement instanceof Statement.Correction
                    || (statement instanceof Statement.Inferred
                            && all.stream()
                                    .allMatch(other ->
                                            other.withoutValues().patches().isEmpty()))) {
                later.add(placed.at(horizon, /* asState= */ false));
            } else if (statement instanceof Statement.AtHorizon) {
                states.put(placed.feedId(), placed.at(horizon, /* asState= */ true));
            } else if (!statement.patches().isEmpty() && isActive(placed, ledger)) {
                states.putIfAbsent(placed.feedId(), placed.at(horizon, /* asState= */ true));
            }
        }
        return Stream.concat(states.values().stream(), later.stream()).toList();
    }

    private static boolean isActive(Placed placed, Ledger ledger) {
        return placed.withoutValues() instanceof Statement.Listing
                ? ledger.chainOf(placed.feedId()).isActive(placed.position())
                : ledger.isActive(placed.feedId(), placed.position().arrival());
    }

    /** A member that left in March is lacked by every full load since. Only the first that counts is worth listing. */
    private static List<Placed> withoutRepeatedAbsences(List<Placed> all, Ledger ledger) {
        List<Placed> kept = new ArrayList<>();
        Set<Integer> feedsThatKnowIt = new HashSet<>();
        for (Placed placed : all) {
            FullLoadChain chain = ledger.chainOf(placed.feedId());
            if (!(placed.withoutValues() instanceof Statement.Unlisted)) {
                kept.add(placed);
                feedsThatKnowIt.add(placed.feedId());
            } else if (feedsThatKnowIt.contains(placed.feedId()) && !chain.holdsDeletes(placed.position())) {
                kept.add(placed);
                if (chain.isActive(placed.position())) {
                    feedsThatKnowIt.remove(placed.feedId());
                }
            }
        }
        return kept;
    }

    private static Optional<Instant> timeOf(Statement statement, TimeScale scale) {
        if (statement instanceof Statement.Inferred inferred) {
            return Optional.of(scale.startOf(inferred.time()));
        }
        if (statement instanceof Statement.Correction correction) {
            return Optional.of(correction.time());
        }
        return statement instanceof Statement.Timed row ? Optional.of(row.time()) : Optional.empty();
    }
}
