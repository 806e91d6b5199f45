package dev.hindsight.load.plan;

import dev.hindsight.load.stage.MemberRows;
import dev.hindsight.load.stage.OmittedValues;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.platform.MemoryBudget;
import dev.hindsight.platform.sort.MemberCursor;
import dev.hindsight.recompute.work.AffectedMembers;
import dev.hindsight.recompute.work.MemberTask;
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

    private static final MemberTask.EncodedStatement UNLISTED =
            new MemberTask.EncodedStatement(0, StatementCodec.unlisted());

    private final PlanInput input;
    private final LoadPlan plan;
    private final OmittedValues omitted;
    private final StatementCodec codec;

    FullLoadPlanner(PlanInput input, LoadPlan plan) {
        this.input = input;
        this.plan = plan;
        codec = new StatementCodec(input.definition());
        omitted = new OmittedValues(input.batch(), input.settings(), input.definition());
    }

    void plan(MemberRows rows, Joined joined, SincePrevious sincePrevious, MemoryBudget budget) {
        plan.members = input.batch().repeatedRows().skipped();
        boolean supersedes = input.superseded().isPresent();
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
            MemberTask.EncodedStatement statement = listing == null ? UNLISTED : listing;
            sincePrevious.add(
                    member, joined.previous().isPresent() ? previous.next(member) : stored, fingerprint, statement);
            boolean differs = !Fingerprint.saySame(stored, fingerprint);
            plan.cacheUpdate.note(member, stored, fingerprint);
            if (joined.affected().skip(member) || differs) {

                plan.reach.addHint(codec.ownTimeOfListing(statement.bytes()));
                plan.work.add(new MemberTask(
                        member, List.of(statement), differs ? MemberTask.Novelty.NEW : MemberTask.Novelty.REPEATED));
            }
            if (supersedes
                    && (fingerprint == null ? input.load().holdsDeletes() : StatementCodec.isRejected(fingerprint))) {
                plan.lostToRejection.add(member);
            }
            if (fingerprint == null) {
                plan.lacked.add(member);
            } else {
                plan.members += StatementCodec.isRejected(fingerprint) ? 0 : 1;
            }
        }
        input.batch().rejections().refuseIfTooMany();
        plan.reach.add(input.loadTime(), null);
    }

    /** Null if the batch lacks the member. */
    private MemberTask.@Nullable EncodedStatement listing(MemberRows.OfMember own) {
        if (!own.rejected().isEmpty()) {
            return new MemberTask.EncodedStatement(0, StatementCodec.rejected());
        }
        if (own.rows().isEmpty()) {
            return null;
        }
        return new MemberTask.EncodedStatement(
                own.rows().get(own.rows().size() - 1).number(), omitted.ofLast(own.rows()));
    }
}
