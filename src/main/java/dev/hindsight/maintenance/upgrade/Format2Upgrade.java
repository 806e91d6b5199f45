package dev.hindsight.maintenance.upgrade;

import dev.hindsight.catalog.Effect;
import dev.hindsight.catalog.Revision;
import dev.hindsight.catalog.Turn;
import dev.hindsight.catalog.loads.Ledgers;
import dev.hindsight.history.ledger.Ledger;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.Feed;
import dev.hindsight.recompute.Recomputer;
import dev.hindsight.recompute.work.RecomputeJob;
import dev.hindsight.recompute.work.WorkList;
import dev.hindsight.store.StoredMembers;
import org.springframework.stereotype.Component;

/**
 * Recomputes the members of stored format 2 whose history today's rules may change. What does change is one new revision,
 * so that the old ones stay as they were, and copies hear of it.
 */
@Component
class Format2Upgrade {

    private final Ledgers ledgers;
    private final Recomputer recomputer;

    Format2Upgrade(Ledgers ledgers, Recomputer recomputer) {
        this.ledgers = ledgers;
        this.recomputer = recomputer;
    }

    void fromFormat2(Turn turn) {
        Definition definition = turn.definition();
        var journal = new Format2Journal(turn.tables());
        try (WorkList members = recomputer.newWorkList(turn)) {
            journal.forThoseWithExtractsAndRows(members::add);
            boolean hasExtractsBesideRows = !members.isEmpty();
            for (Feed feed : definition.feeds()) {
                if (journal.watermarkColumn(feed)
                        .filter(column -> definition.isTimeOfRows(column, feed))
                        .isPresent()) {
                    new StoredMembers(turn.tables()).forThoseOfLoads(journal.markCurrentRows(feed), members::add);
                }
                if (hasExtractsBesideRows && definition.inputOf(feed).effectiveColumn() == null) {
                    journal.markRowsAtLoadTime(feed);
                }
            }
            recompute(turn, members);
        }
    }

    private void recompute(Turn turn, WorkList members) {
        Ledger ledger = ledgers.of(turn.dimension());
        try (WorkList changed = recomputer.newWorkList(turn)) {
            recomputer.preview(turn, new RecomputeJob(turn.definition(), ledger, members), change -> {
                if (!change.writesNothing()) {
                    changed.add(change.member());
                }
            });
            if (!changed.isEmpty()) {
                Effect effect = recomputer
                        .apply(turn, new RecomputeJob(turn.definition(), ledger, changed))
                        .effect();
                turn.revise(Revision.Cause.REBUILD, null, Revision.MADE_BY_UPGRADE, effect);
            }
        }
    }
}
