package dev.hindsight.load.plan;

import dev.hindsight.load.row.StagedRow;
import dev.hindsight.load.stage.MemberRows;
import dev.hindsight.load.stage.StagedBatch;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.platform.sort.MemberCursor;
import dev.hindsight.recompute.work.MemberTask;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiFunction;

/** Plans a load whose rows each have their own place in time. Every member that it says something of is recomputed. */
public final class RowPlanner {

    private final LoadPlan plan;
    private final MemberRows rows;

    public RowPlanner(LoadPlan plan, MemberRows rows) {
        this.plan = plan;
        this.rows = rows;
    }

    /** Takes a function that gives what a member's rows say, which is nothing if it rejects them. */
    public void plan(BiFunction<MemberKey, MemberRows.OfMember, List<MemberTask.EncodedStatement>> statements) {
        plan(MemberCursor.empty(), statements);
    }

    /** Also recomputes the members whose history the load sets aside, whether or not it has rows for them. */
    public void plan(
            MemberCursor setAside,
            BiFunction<MemberKey, MemberRows.OfMember, List<MemberTask.EncodedStatement>> statements) {
        for (MemberKey next; (next = MemberCursor.lowest(rows.cursor(), setAside)) != null; ) {
            rows.take(next, (member, own) -> add(member, own, statements.apply(member, own), setAside.skip(member)));
        }
        plan.batch().rejections().refuseIfTooMany();
    }

    /** The statements of rows that need no joining, numbered in this order. */
    public List<MemberTask.EncodedStatement> asTheyAre(List<StagedRow> ordered) {
        List<MemberTask.EncodedStatement> statements = new ArrayList<>(ordered.size());
        for (StagedRow row : ordered) {
            plan.reach().add(row.timed().time(), row.timed().sequence());
            statements.add(new MemberTask.EncodedStatement(statements.size() + 1L, row.statement()));
        }
        return statements;
    }

    private void add(
            MemberKey member,
            MemberRows.OfMember own,
            List<MemberTask.EncodedStatement> statements,
            boolean isSetAside) {
        if (!statements.isEmpty()) {
            plan.countMember();
            plan.work().add(new MemberTask(member, statements, MemberTask.Novelty.NEW));
        } else if (isSetAside) {
            plan.work().add(member);
            plan.lacked().add(member);
        }
        if (isSetAside && (statements.isEmpty() ? mayHaveHadARow(own) : endsDeletedBeforeARejectedRow(own))) {
            plan.lostToRejection().add(member);
        }
    }

    private boolean mayHaveHadARow(MemberRows.OfMember own) {
        StagedBatch.Summary batch = plan.batch().summary();
        return !own.rows().isEmpty()
                || !own.rejected().isEmpty()
                || batch.hasUnreadableKey()
                || !batch.blankKeys().isEmpty();
    }

    private static boolean endsDeletedBeforeARejectedRow(MemberRows.OfMember own) {
        return !own.rejected().isEmpty()
                && own.rows().stream()
                        .map(StagedRow::timed)
                        .max(Comparator.comparing(StagedRow.Timing::start).thenComparing(StagedRow.Timing::delete))
                        .filter(last -> last.delete() && own.rejected().mayStartIn(last.start(), Instant.MAX))
                        .isPresent();
    }
}
