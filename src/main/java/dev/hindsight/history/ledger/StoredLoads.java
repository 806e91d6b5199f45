package dev.hindsight.history.ledger;

import java.util.List;

/** Where a {@link Ledger} reads a dimension's loads. It asks only for those that it needs, since there may be years of them. */
public interface StoredLoads {

    List<LoadRecord> fullLoadsOf(int feedId);

    /** Up to so many of the other loads in order of arrival, from one on. Incremental ones that are not reverted need not be listed. */
    List<LoadRecord> otherLoadsFrom(long arrival, int limit);

    /** At least each feed's last two reloads that are not reverted. The second counts once the first is reverted. */
    List<LoadRecord> lastReloads();
}
