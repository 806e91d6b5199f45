package dev.hindsight.load.plan;

import dev.hindsight.catalog.loads.RejectedRows;
import dev.hindsight.load.stage.MemberRows;
import dev.hindsight.load.stage.RowFault;
import dev.hindsight.load.stage.RowRejections;
import dev.hindsight.load.stage.StagedRow;
import dev.hindsight.model.LoadMode;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.model.problem.RowError;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.model.value.SurrogateKey;
import dev.hindsight.platform.MemoryBudget;
import dev.hindsight.platform.sort.MemberCursor;
import dev.hindsight.recompute.work.MemberTask;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.erasure.ErasedKeys;
import dev.hindsight.store.version.KeyOwners;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Plans a load of any mode but full: each member of the batch is recomputed, and for a reload each that it sets aside. */
final class RowPlanner {

    private final PlanInput input;
    private final LoadPlan plan;
    private final RowRejections rejections;
    private final SpanJoiner spans;
    private final CurrentRows currentRows;
    private final Map<MemberKey, RowError> keyConflicts;

    RowPlanner(PlanInput input, LoadPlan plan) {
        this.input = input;
        this.plan = plan;
        rejections = input.batch().rejections();
        spans = new SpanJoiner(input.definition(), input.settings(), input.batch(), plan.reach);
        currentRows = new CurrentRows(input, plan.reach);

        // Before its first load a dimension has issued no keys, and has no index to look for them in.
        keyConflicts = input.batch()
                .importedKeys()
                .conflicts(
                        input.turn().dimension().isPopulated() ? this::takenByOthers : claims -> Set.of(),
                        input.settings().maxRejects() + Problem.MAX_ERRORS);
        RowError ofUnknownMember = keyConflicts.get(RejectedRows.NOBODY);
        if (ofUnknownMember != null) {
            throw new Problem(ErrorCode.KEY_CONFLICT, ofUnknownMember.describe(), List.of(ofUnknownMember));
        }
    }

    private Set<SurrogateKey> takenByOthers(Map<SurrogateKey, MemberKey> claims) {
        DimensionTables tables = input.turn().tables();
        Set<SurrogateKey> taken = new HashSet<>(new ErasedKeys(tables).ofOthers(claims));
        new KeyOwners(tables).of(claims.keySet()).forEach((key, owner) -> {
            if (!owner.equals(claims.get(key))) {
                taken.add(key);
            }
        });
        return taken;
    }

    void plan(MemberRows rows, MemberCursor setAside, MemoryBudget budget) {
        for (MemberKey member; (member = MemberCursor.lowest(rows.cursor(), setAside)) != null; ) {
            boolean isSetAside = setAside.skip(member);
            try (MemoryBudget.Claim claim = budget.claim()) {
                MemberRows.OfMember own = rows.take(member, claim);
                List<MemberTask.EncodedStatement> statements = statements(member, own);
                if (!statements.isEmpty()) {
                    plan.members++;
                    plan.work.add(new MemberTask(member, statements, MemberTask.Novelty.NEW));
                    if (isSetAside && endsDeletedBeforeARejectedRow(own)) {
                        plan.lostToRejection.add(member);
                    }
                } else if (isSetAside) {
                    plan.work.add(member);
                    plan.lacked.add(member);
                    boolean hadRows = !own.rows().isEmpty() || !own.rejected().isEmpty();
                    if (hadRows
                            || input.batch().summary().hasUnreadableKey()
                            || !input.batch().summary().blankKeys().isEmpty()) {
                        plan.lostToRejection.add(member);
                    }
                }
            }
        }
        rejections.refuseIfTooMany();
        spans.refuseIfAmbiguous();
        if (input.batch().summary().hasEnds() && input.settings().mode() != LoadMode.CORRECTION) {
            plan.ends = spans.counts();
            plan.unmetEnds = spans.examples();
        }
    }

    private static boolean endsDeletedBeforeARejectedRow(MemberRows.OfMember own) {
        return !own.rejected().isEmpty()
                && own.rows().stream()
                        .map(StagedRow::timed)
                        .max(Comparator.comparing(StagedRow.Timing::start).thenComparing(StagedRow.Timing::delete))
                        .filter(last -> last.delete() && own.rejected().mayStartIn(last.start(), Instant.MAX))
                        .isPresent();
    }

    private List<MemberTask.EncodedStatement> statements(MemberKey member, MemberRows.OfMember own) {
        RowError conflict = keyConflicts.get(member);
        if (conflict != null) {
            return rejectAll(member, own, List.of(new RowFault(ErrorCode.KEY_CONFLICT, conflict)));
        }
        boolean importsEnds = input.settings().mode() == LoadMode.IMPORT
                && input.batch().summary().hasEnds();
        if (!importsEnds && !SpanJoiner.isNeededFor(own)) {
            return input.hasCurrentRows() ? currentRows.of(own.rows()) : plain(own.rows());
        }
        List<RowFault> overlaps = spans.overlapFaults(member, own.rows());
        return overlaps.isEmpty() ? spans.join(member, own) : rejectAll(member, own, overlaps);
    }

    /** A load's corrections are laid over each other in the order of their rows, so their sequences decide that order. */
    private List<MemberTask.EncodedStatement> plain(List<StagedRow> rows) {
        List<StagedRow> ordered = rows;
        if (input.settings().mode() == LoadMode.CORRECTION) {
            ordered = rows.stream()
                    .sorted(Comparator.comparing(
                            row -> row.timed().sequence(), Comparator.nullsFirst(Comparator.naturalOrder())))
                    .toList();
        }
        List<MemberTask.EncodedStatement> statements = new ArrayList<>(rows.size());
        for (StagedRow row : ordered) {
            plan.reach.add(row.timed().time(), row.timed().sequence());
            statements.add(new MemberTask.EncodedStatement(statements.size() + 1L, row.statement()));
        }
        return statements;
    }

    /** A history with a row missing would be a wrong one, so these faults take all of the member's rows with them. */
    private List<MemberTask.EncodedStatement> rejectAll(
            MemberKey member, MemberRows.OfMember own, List<RowFault> faults) {
        Map<Long, RowFault> byRow = new HashMap<>();
        faults.forEach(fault -> byRow.put(fault.error().row(), fault));
        RowFault first = faults.get(0);
        List<StagedRow> rows = Stream.of(own.rows(), own.dropped(), own.repeats())
                .flatMap(List::stream)
                .toList();
        boolean faultIsListed = rows.stream().anyMatch(row -> byRow.containsKey(row.number()));
        for (StagedRow row : rows) {
            RowFault fault = byRow.get(row.number());
            RowError along = row.error(
                    null,
                    null,
                    "Goes with row " + first.error().row() + " of the same member. "
                            + first.error().message());
            if (fault != null) {
                rejections.reject(
                        member,
                        List.of(new RowFault(
                                fault.code(),
                                row.error(
                                        null,
                                        fault.error().value(),
                                        fault.error().message()))));
            } else if (faultIsListed) {
                rejections.rejectAlong(member, along);
            } else {
                rejections.reject(member, List.of(new RowFault(first.code(), along)));
            }
        }
        return List.of();
    }
}
