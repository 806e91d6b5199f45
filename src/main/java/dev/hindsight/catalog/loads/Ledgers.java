package dev.hindsight.catalog.loads;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.history.ledger.Ledger;
import dev.hindsight.history.ledger.LoadRecord;
import dev.hindsight.history.ledger.Position;
import dev.hindsight.history.ledger.StoredLoads;
import java.util.List;
import org.springframework.data.domain.Limit;
import org.springframework.stereotype.Component;

/** Reads a dimension's {@link Ledger} from its loads. */
@Component
public class Ledgers {

    private final Loads loads;

    Ledgers(Loads loads) {
        this.loads = loads;
    }

    public Ledger of(Dimension dimension) {
        return at(dimension, dimension.revision());
    }

    /**
     * The ledger as it stood at a revision. It has later full loads as reverted ones, since a late load changes which
     * differences the journal holds for the load after it.
     */
    public Ledger at(Dimension dimension, long revision) {

        return new Ledger(
                dimension.definition().timeScale(),
                dimension.horizon().map(dimension.definition().timeScale()::cut).orElse(null),
                new AtRevision(loads, dimension.id(), dimension.lastFeedId(), revision));
    }

    private record AtRevision(Loads loads, long dimension, int lastFeedId, long revision) implements StoredLoads {

        @Override
        public List<LoadRecord> fullLoadsOf(int feedId) {
            return records(loads.findFullLedgerRows(dimension, feedId), revision);
        }

        @Override
        public List<LoadRecord> otherLoadsFrom(long arrival, int limit) {
            return records(loads.findOtherLedgerRows(dimension, arrival, revision, Limit.of(limit)), revision);
        }

        @Override
        public List<LoadRecord> lastReloads() {
            return records(
                    loads.findLedgerRows(dimension, loads.findLastReloads(dimension, lastFeedId, revision)), revision);
        }
    }

    private static List<LoadRecord> records(List<Loads.LedgerRow> rows, long revision) {
        return rows.stream()
                .map(row -> new LoadRecord(
                        row.feedId(),
                        row.mode(),
                        new Position(row.time(), row.revision()),
                        row.holdsDeletes(),
                        row.revision() > revision
                                || (row.revertedRevision() != null && row.revertedRevision() <= revision),
                        row.horizon()))
                .toList();
    }
}
