package dev.hindsight.history;

import dev.hindsight.model.LoadMode;

/** What {@link Ledger} needs to know of a stored load. */
public record LoadRecord(LoadMode mode, Position position, boolean reverted) {

    public long arrival() {
        return position.arrival();
    }
}
