package dev.hindsight.load.plan;

import dev.hindsight.history.evidence.Statement;
import dev.hindsight.load.row.StagedRow;
import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.model.value.Patch;
import dev.hindsight.recompute.work.MemberTask;
import dev.hindsight.recompute.work.StatementReach;
import dev.hindsight.store.journal.StatementCodec;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;

/** Says of a batch's rows that they are their table's at the load's time, whenever each claims to have changed. */
public final class CurrentRows {

    private static final Comparator<StagedRow> IN_ORDER = Comparator.comparing(
                    (StagedRow row) -> row.timed().sequence(), Comparator.nullsFirst(Comparator.naturalOrder()))
            .thenComparing(row -> row.timed().time())
            .thenComparingLong(StagedRow::number);

    private final Instant loadTime;
    private final Instant horizon;
    private final StatementReach reach;
    private final StatementCodec codec;
    private final ByteWriter buffer = new ByteWriter();

    public CurrentRows(LoadPlan plan) {
        reach = plan.reach();
        loadTime = plan.load().time();
        horizon = plan.load().horizon();
        codec = new StatementCodec(plan.load().definition());
    }

    /**
     * Takes one member's rows. Each is dated no later than those with a higher sequence, and no earlier than the horizon. Of the rows up
     * to the horizon, only the values that they leave there are kept.
     */
    public List<MemberTask.EncodedStatement> of(List<StagedRow> rows) {
        Deque<Statement.CurrentRow> dated = new ArrayDeque<>(rows.size());
        Instant next = loadTime;
        for (StagedRow row : rows.stream().sorted(IN_ORDER.reversed()).toList()) {
            var stated = (Statement.Timed) codec.decode(row.statement());
            if (!dated.isEmpty() && !next.isAfter(horizon)) {
                if (!(dated.getFirst().change() instanceof Patch later)) {
                    break;
                }
                if (stated.change() instanceof Patch earlier) {
                    later.inherit(earlier);
                    continue;
                }
            }
            next = stated.time().isBefore(next) ? stated.time() : next;
            dated.addFirst(
                    new Statement.CurrentRow(loadTime, next.isBefore(horizon) ? horizon : next, stated.change()));
        }
        List<MemberTask.EncodedStatement> statements = new ArrayList<>(dated.size());
        for (Statement.CurrentRow row : dated) {
            statements.add(new MemberTask.EncodedStatement(statements.size() + 1L, codec.encode(row, buffer)));
            reach.add(loadTime, null);
            reach.addHint(row.ownTime());
        }
        return statements;
    }
}
