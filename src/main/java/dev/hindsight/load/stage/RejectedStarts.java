package dev.hindsight.load.stage;

import java.time.Instant;
import java.util.NavigableSet;
import java.util.TreeSet;

/** Where a member's rejected rows stand among its others. */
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

    void addUnknown() {
        anyUnknown = true;
    }

    /** Whether none of the member's rows was rejected. */
    public boolean isEmpty() {
        return !anyUnknown && known.isEmpty();
    }

    /** Whether one may start in {@code [from, to)}. */
    public boolean mayStartIn(Instant from, Instant to) {
        return anyUnknown || !known.subSet(from, to).isEmpty();
    }
}
