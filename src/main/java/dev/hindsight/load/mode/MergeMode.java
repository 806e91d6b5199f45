package dev.hindsight.load.mode;

import dev.hindsight.catalog.loads.MergeCounts;
import dev.hindsight.history.merge.MergeRow;
import dev.hindsight.load.merge.MergingRows;
import dev.hindsight.load.merge.PlannedMerges;
import dev.hindsight.load.plan.LoadPlan;
import dev.hindsight.load.row.StagedRow;
import dev.hindsight.load.stage.MemberRows;
import dev.hindsight.load.stage.MemberRules;
import dev.hindsight.load.stage.StagedBatch;
import dev.hindsight.load.stage.Staging;
import dev.hindsight.load.turn.LoadInTurn;
import dev.hindsight.model.LoadMode;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.platform.Limits;
import dev.hindsight.platform.Tuning;
import dev.hindsight.recompute.Recomputer;
import org.springframework.stereotype.Component;

/** Each row says that its member is the same thing as another. Only the children of merged members are recomputed. */
@Component
record MergeMode(Staging staging, Recomputer recomputer, Limits limits, Tuning tuning) implements Mode {

    private static final MemberRules ONE_SURVIVOR = new MemberRules() {
        @Override
        public String adviceOnDuplicates() {
            return "A member is merged into only one other at a time. Remove the wrong row or, if one came later, name the field with their times in fromColumn.";
        }
    };

    @Override
    public LoadMode name() {
        return LoadMode.MERGE;
    }

    @Override
    public PlannedLoad plan(LoadInTurn load) {
        var reading = new MergingRows(load, limits);
        StagedBatch batch = staging.stage(load, reading);
        if (batch.summary().rows() <= tuning.fewRows()) {
            load.turn().expectFewRows();
        }
        var merges = new PlannedMerges(load, tuning);
        MemberRows rows = staging.byMember(load, batch, ONE_SURVIVOR);
        for (MemberKey next; (next = rows.cursor().peek()) != null; ) {
            rows.take(
                    next,
                    (member, own) -> merges.add(
                            member,
                            own.rows().stream()
                                    .sorted(StagedRow.BY_SEQUENCE)
                                    .map(row -> new MergeRow(
                                            member,
                                            reading.into(row),
                                            row.timed().time(),
                                            load.position().arrival()))
                                    .toList()));
        }
        batch.rejections().refuseIfTooMany();
        return new Planned(new LoadPlan(load, batch, load.record()), merges, merges.count(batch), recomputer);
    }

    private record Planned(LoadPlan plan, PlannedMerges merges, MergeCounts mergeCounts, Recomputer recomputer)
            implements PlannedLoad {

        @Override
        public boolean onlyRepeats() {
            return merges.onlyRepeat();
        }

        @Override
        public void writeFirst() {
            recomputer.regroup(plan.load().turn(), merges::write);
        }
    }
}
