package dev.hindsight.load.stage;

import dev.hindsight.load.row.StagedRow;
import java.time.Instant;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The starts of some rejected rows: one member's, or those with a blank key. */
public final class RejectedStarts {

    private final NavigableSet<Instant> known = new TreeSet<>();
    private boolean anyUnknown;

    void add(StagedRow row) {
        if (row.timing() == null) {
            addUnknown();
        } else {
            known.add(row.timed().start());
        }
    }

    public void addUnknown() {
        anyUnknown = true;
    }

    public boolean isEmpty() {
        return !anyUnknown && known.isEmpty();
    }

    /** The known ones next to an end. If any start meets that end, one of these does. */
    public Stream<Instant> startsNear(Instant end) {
        return Stream.of(known.floor(end), known.higher(end)).filter(Objects::nonNull);
    }

    /** Whether one may start in {@code [from, to)}. */
    public boolean mayStartIn(Instant from, Instant to) {
        return anyUnknown || !known.subSet(from, to).isEmpty();
    }
}
