package dev.hindsight.load.plan;

import dev.hindsight.catalog.MemberCounts;
import dev.hindsight.load.stage.MemberRows;
import dev.hindsight.load.stage.OmittedValues;
import dev.hindsight.model.MemberKey;
import dev.hindsight.platform.MemoryBudget;
import dev.hindsight.platform.sort.MemberCursor;
import dev.hindsight.recompute.AffectedMembers;
import dev.hindsight.recompute.MemberTask;
import dev.hindsight.store.journal.Fingerprint;
import dev.hindsight.store.journal.StatementCodec;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Plans a full load, by joining it with the one stored before it. Only members that differ, or whose history it may
 * change all the same, go any further.
 */
final class FullLoadPlanner {

    /**
     * Lists of members to join the batch with, each in key order.
     *
     * @param stored the fingerprints of the full load before this one in the chain, but for the rows that this one repeats
     * @param previous those of the active one before it in time, if that is another load
     * @param affected what {@link AffectedMembers} found
     * @param perhapsLiving any others that may be living at the load's time
     */
    record Joined(
            MemberCursor stored, Optional<MemberCursor> previous, MemberCursor affected, MemberCursor perhapsLiving) {}

    private static final MemberCursor NOBODY = MemberCursor.ofBlocks(Collections.emptyIterator());

    private final PlanInput input;
    private final LoadPlan plan;
    private final OmittedValues omitted;
    private long created;
    private long updated;
    private long deleted;
    private long unchanged;

    FullLoadPlanner(PlanInput input, LoadPlan plan) {
        this.input = input;
        this.plan = plan;
        omitted = new OmittedValues(input.batch(), input.settings(), input.definition());
    }

    void plan(MemberRows rows, Joined joined, MemoryBudget budget) {
        unchanged = input.batch().repeatedRows().skipped();
        plan.members = unchanged;
        MemberCursor previous = joined.previous().orElse(NOBODY);
        MemberCursor[] all = {rows.cursor(), joined.stored(), previous, joined.affected(), joined.perhapsLiving()};
        for (MemberKey member; (member = MemberCursor.lowest(all)) != null; ) {
            joined.perhapsLiving().skip(member);
            MemberRows.OfMember own;
            try (MemoryBudget.Claim claim = budget.claim()) {
                own = rows.take(member, claim);
            }
            MemberTask.EncodedStatement listing = listing(own);
            byte[] fingerprint = listing == null
                    ? null
                    : Fingerprint.of(
                            listing.bytes(),
                            own.rows().isEmpty() ? null : own.rows().get(0).rawHash());
            byte[] stored = joined.stored().next(member);
            compare(joined.previous().isPresent() ? previous.next(member) : stored, fingerprint);
            boolean differs = !Fingerprint.saySame(stored, fingerprint);
            plan.cacheUpdate.note(member, stored, fingerprint);
            if (joined.affected().skip(member) || differs) {
                var statement =
                        listing == null ? new MemberTask.EncodedStatement(0, StatementCodec.unlisted()) : listing;
                plan.work.add(new MemberTask(
                        member, List.of(statement), differs ? MemberTask.Novelty.NEW : MemberTask.Novelty.REPEATED));
            }
            if (fingerprint == null) {
                plan.lacked.add(member);
            } else {
                plan.members += StatementCodec.isRejected(fingerprint) ? 0 : 1;
            }
        }
        input.batch().rejections().refuseIfTooMany();
        plan.reach.add(input.loadTime(), null);
        plan.sincePrevious = new MemberCounts(created, updated, deleted, unchanged);
    }

    /** Null if the batch lacks the member. */
    private MemberTask.@Nullable EncodedStatement listing(MemberRows.OfMember own) {
        if (own.hasRejected()) {
            return new MemberTask.EncodedStatement(0, StatementCodec.rejected());
        }
        if (own.rows().isEmpty()) {
            return null;
        }
        return new MemberTask.EncodedStatement(
                own.rows().get(own.rows().size() - 1).number(), omitted.ofLast(own.rows()));
    }

    /** Counts a member's row against its row in the previous load. Each is a fingerprint, or null if that load lacks it. */
    private void compare(byte @Nullable [] before, byte @Nullable [] after) {
        boolean had = before != null && StatementCodec.listsValues(before);
        if (after != null && StatementCodec.listsValues(after)) {
            if (!had) {
                created++;
            } else if (Fingerprint.saySame(before, after)) {
                unchanged++;
            } else {
                updated++;
            }
        } else if (had && (after == null ? !input.load().holdsDeletes() : !StatementCodec.isRejected(after))) {
            deleted++;
        }
    }
}
