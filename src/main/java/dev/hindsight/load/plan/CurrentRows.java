package dev.hindsight.load.plan;

import dev.hindsight.history.Statement;
import dev.hindsight.load.stage.StagedRow;
import dev.hindsight.model.ByteWriter;
import dev.hindsight.store.journal.StatementCodec;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** Says of a batch's rows that they are their table's at the load's time, whenever each claims to have changed. */
final class CurrentRows {

    private static final Comparator<StagedRow> IN_ORDER = Comparator.comparing(
                    (StagedRow row) -> row.timed().sequence(), Comparator.nullsFirst(Comparator.naturalOrder()))
            .thenComparing(row -> row.timed().time())
            .thenComparingLong(StagedRow::number);

    private final Instant loadTime;
    private final StatementReach reach;
    private final StatementCodec codec;
    private final ByteWriter buffer = new ByteWriter();

    CurrentRows(PlanInput input, StatementReach reach) {
        this.reach = reach;
        loadTime = input.loadTime();
        codec = new StatementCodec(input.definition());
    }

    /** Takes a member's rows, at least one. */
    byte[] ofLast(List<StagedRow> rows) {
        var last =
                (Statement.Timed) codec.decode(Collections.max(rows, IN_ORDER).statement());
        var current = new Statement.CurrentRow(loadTime, last.time(), last.change());
        reach.add(loadTime, null);
        reach.addHint(current.ownTime());
        return codec.encode(current, buffer);
    }
}
