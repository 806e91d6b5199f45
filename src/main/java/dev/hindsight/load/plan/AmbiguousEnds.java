package dev.hindsight.load.plan;

import dev.hindsight.load.row.EndRules;
import dev.hindsight.load.row.StagedRow;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.model.problem.RowError;
import dev.hindsight.model.time.TimeScale;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Notices a batch whose ends are read as exclusive, but look like last valid moments. */
final class AmbiguousEnds {

    private final EndRules rules;
    private final TimeScale scale;
    private final List<RowError> examples = new ArrayList<>();
    private long metAsExclusive;
    private long metOnlyAsInclusive;

    AmbiguousEnds(EndRules rules, TimeScale scale) {
        this.rules = rules;
        this.scale = scale;
    }

    void note(StagedRow row, StagedRow.End end, StagedRow next) {
        Instant nextStart = next.timed().start();
        if (end.kind() != StagedRow.End.Kind.EXCLUSIVE) {
            return;
        }
        if (rules.meets(end, nextStart)) {
            metAsExclusive++;
        } else if (rules.meetsAsInclusive(end.at(), nextStart) && metOnlyAsInclusive++ < Problem.MAX_ERRORS) {
            examples.add(row.error(
                    null,
                    scale.describe(end.at()),
                    "Ends just before row " + next.number() + ", which starts at " + scale.describe(nextStart) + "."));
        }
    }

    void refuseIfInclusiveFitsBetter() {
        if (metOnlyAsInclusive > metAsExclusive) {
            throw new Problem(
                    ErrorCode.AMBIGUOUS_END,
                    ("%d rows end just before their member's next row, and %d exactly where it starts. If an end is the last valid moment,"
                                    + " send toInclusive=true. If the members really were deleted in between, send toInclusive=false.")
                            .formatted(metOnlyAsInclusive, metAsExclusive),
                    examples);
        }
    }
}
