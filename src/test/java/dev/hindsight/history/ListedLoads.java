package dev.hindsight.history;

import dev.hindsight.history.ledger.LoadRecord;
import dev.hindsight.history.ledger.StoredLoads;
import dev.hindsight.model.LoadMode;
import java.util.List;

/** A dimension's loads in order of arrival, for a ledger with no database. */
public record ListedLoads(List<LoadRecord> loads) implements StoredLoads {

    @Override
    public List<LoadRecord> fullLoadsOf(int feedId) {
        return loads.stream()
                .filter(load -> load.isFull() && load.feedId() == feedId)
                .toList();
    }

    @Override
    public List<LoadRecord> otherLoadsFrom(long arrival, int limit) {
        return loads.stream()
                .filter(load -> !load.isFull() && load.arrival() >= arrival)
                .limit(limit)
                .toList();
    }

    @Override
    public List<LoadRecord> lastReloads() {
        return loads.stream().filter(load -> load.mode() == LoadMode.RELOAD).toList();
    }
}
