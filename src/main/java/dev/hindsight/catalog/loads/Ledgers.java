package dev.hindsight.catalog.loads;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.history.ledger.Ledger;
import dev.hindsight.history.ledger.LoadRecord;
import dev.hindsight.history.ledger.Position;
import dev.hindsight.model.LoadMode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
        Map<Integer, List<LoadRecord>> fullLoads = new HashMap<>();
        return new Ledger(
                dimension.definition().timeScale(),
                dimension.horizon().map(dimension.definition().timeScale()::cut).orElse(null),
                records(loads.findOtherLedgerRows(dimension.id()), revision),
                feedId -> fullLoads.computeIfAbsent(
                        feedId, feed -> records(loads.findFullLedgerRows(dimension.id(), feed), revision)));
    }

    private static List<LoadRecord> records(List<Loads.LedgerRow> rows, long revision) {
        return rows.stream()
                .filter(row -> row.revision() <= revision || row.mode() == LoadMode.FULL)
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
