package dev.hindsight.history.evidence;

import dev.hindsight.history.ledger.Position;
import dev.hindsight.model.value.Sequence;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Dates a member's rows, and puts them in order. A row is dated no later than any row with the same or a higher
 * sequence: if Oslo has sequence 1 and the time 12:05, and Bern sequence 2 and 12:00, both are dated 12:00, and Bern wins.
 */
public final class RowOrder {

    /** How far a row with a time of its own moves back, so that a log whose numbers restart cannot bury new changes. */
    public static final Duration MAX_MOVE = Duration.ofHours(24);

    private RowOrder() {}

    /** The observations, in order, of one member's active {@link Statement.Timed} entries in one feed. */
    public static List<Observation> observations(List<JournalEntry> rows) {
        List<Observation> observations = new ArrayList<>(rows.size());
        NavigableMap<Sequence, List<JournalEntry>> bySequence = new TreeMap<>();
        for (JournalEntry entry : rows) {
            Sequence sequence = timed(entry).sequence();
            if (sequence == null) {
                observations.add(observation(entry, timed(entry).time(), null));
            } else {
                bySequence.computeIfAbsent(sequence, any -> new ArrayList<>(1)).add(entry);
            }
        }
        if (!bySequence.isEmpty()) {
            StreamStartOrder.settle(bySequence);
            addSequenced(bySequence, observations);
        }
        observations.sort(Observation.ORDER);
        return observations;
    }

    private static void addSequenced(
            NavigableMap<Sequence, List<JournalEntry>> bySequence, List<Observation> observations) {
        NavigableSet<Instant> timesOfSameOrHigher = new TreeSet<>();
        bySequence.descendingMap().forEach((sequence, entries) -> {
            entries.forEach(entry -> timesOfSameOrHigher.add(timed(entry).time()));
            for (JournalEntry entry : entries) {
                Instant ownTime = timed(entry).ownTime();
                Instant earliest = ownTime == null ? Instant.MIN : ownTime.minus(MAX_MOVE);
                observations.add(
                        observation(entry, Objects.requireNonNull(timesOfSameOrHigher.ceiling(earliest)), sequence));
            }
        });
    }

    private static Observation observation(JournalEntry entry, Instant date, @Nullable Sequence sequence) {
        Statement.Timed row = timed(entry);
        return new Observation(
                date,
                kindOf(row),
                sequence,
                new Position(row.time(), entry.arrival()),
                entry.row(),
                row.change(),
                row.ownTime(),
                null);
    }

    private static Observation.Kind kindOf(Statement.Timed row) {
        if (row instanceof Statement.Row) {
            return Observation.Kind.ROW;
        }
        if (row instanceof Statement.End) {
            return Observation.Kind.END;
        }
        return row instanceof Statement.CurrentRow ? Observation.Kind.CURRENT : Observation.Kind.AT_HORIZON;
    }

    static Statement.Timed timed(JournalEntry entry) {
        return (Statement.Timed) entry.statement();
    }
}
