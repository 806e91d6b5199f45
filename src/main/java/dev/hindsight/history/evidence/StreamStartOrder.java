package dev.hindsight.history.evidence;

import dev.hindsight.model.value.Sequence;
import java.math.BigInteger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;

/**
 * Places the rows of a snapshot that starts a stream. A change's sequence only says that it was committed after that
 * position, so a change below the snapshot's position may still be missing from the snapshot. The snapshot's row moves
 * down past the changes for which something shows that.
 */
final class StreamStartOrder {

    private StreamStartOrder() {}

    /** Moves each snapshot row to its place among one member's rows, which are given by their sequences. */
    static void settle(NavigableMap<Sequence, List<JournalEntry>> bySequence) {
        List<Sequence> snapshots =
                bySequence.keySet().stream().filter(Sequence::isOfFirstSnapshot).toList();
        Map<Sequence, List<JournalEntry>> placed = new HashMap<>();
        for (Sequence snapshot : snapshots) {
            for (JournalEntry entry : Objects.requireNonNull(bySequence.remove(snapshot))) {
                placed.computeIfAbsent(place(RowOrder.timed(entry), bySequence), any -> new ArrayList<>())
                        .add(entry);
            }
        }
        placed.forEach((place, entries) ->
                bySequence.computeIfAbsent(place, any -> new ArrayList<>()).addAll(entries));
    }

    /** A sequence of one part comes before all the changes of the transaction that start with that part. */
    private static Sequence place(Statement.Timed snapshot, NavigableMap<Sequence, List<JournalEntry>> rows) {
        Sequence place = sequenceOf(snapshot);
        for (var lower : rows.headMap(place, false).descendingMap().entrySet()) {
            Sequence change = lower.getKey();
            if (change.isOfFirstSnapshot() || change.compareTo(place) >= 0) {
                continue;
            }
            if (lower.getValue().stream().noneMatch(entry -> follows(RowOrder.timed(entry), snapshot))) {
                break;
            }
            place = Sequence.of(change.parts().subList(0, 1));
        }
        return place;
    }

    /**
     * Whether the change was written or committed after the snapshot, or opens a stream and was read after the snapshot. A
     * connector reads a stream only once its snapshot is done, and times both with one clock.
     */
    private static boolean follows(Statement.Timed change, Statement.Timed snapshot) {
        List<BigInteger> parts = sequenceOf(change).parts();
        if (parts.size() > 1
                && parts.get(1).compareTo(sequenceOf(snapshot).parts().get(0)) >= 0) {
            return true;
        }
        Instant read = sequenceOf(change).readTime();
        Instant snapshotRead = Objects.requireNonNull(sequenceOf(snapshot).readTime());
        if (read == null) {
            return change.time().isAfter(snapshot.time());
        }
        return read.equals(snapshotRead) ? !change.time().isBefore(snapshot.time()) : read.isAfter(snapshotRead);
    }

    private static Sequence sequenceOf(Statement.Timed row) {
        return Objects.requireNonNull(row.sequence());
    }
}
