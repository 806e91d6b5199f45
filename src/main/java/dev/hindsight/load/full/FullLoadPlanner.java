package dev.hindsight.load.full;

import dev.hindsight.load.plan.LoadPlan;
import dev.hindsight.load.stage.MemberRows;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.platform.sort.ExternalSorter;
import dev.hindsight.platform.sort.MemberCursor;
import dev.hindsight.platform.sort.MemberRecord;
import dev.hindsight.recompute.work.MemberTask;
import dev.hindsight.store.journal.Fingerprint;
import dev.hindsight.store.journal.StatementCodec;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * Plans a full load, by joining it with the one stored before it. Only members that differ, or whose history it may
 * change all the same, go any further.
 */
public final class FullLoadPlanner {

    private static final MemberTask.EncodedStatement UNLISTED =
            new MemberTask.EncodedStatement(0, StatementCodec.unlisted());
    private static final MemberTask.EncodedStatement REJECTED =
            new MemberTask.EncodedStatement(0, StatementCodec.rejected());

    private final LoadPlan plan;
    private final OmittedValues omitted;
    private final SincePrevious sincePrevious;
    private final StatementCodec codec;
    private final boolean supersedes;
    private final MemberCursor stored;
    private final MemberCursor previous;
    private final MemberCursor affected;
    private final MemberCursor perhapsLiving;
    private final ExternalSorter differences = ExternalSorter.forOrderedInput();

    public FullLoadPlanner(
            LoadPlan plan, Baseline baseline, Extract extract, OmittedValues omitted, SincePrevious sincePrevious) {
        this.plan = plan;
        this.omitted = omitted;
        this.sincePrevious = sincePrevious;
        codec = new StatementCodec(plan.load().definition());
        supersedes = baseline.superseded().isPresent();
        stored = extract.stored();
        previous = baseline.previousWhereOther();
        affected = baseline.affectedBy(plan.record());
        MemberCursor unchanged = plan.batch().unchanged().members().get();
        perhapsLiving = baseline.perhapsLiving().filter(living -> !unchanged.reaches(living.member()));
        plan.load().own(differences::close);
    }

    /** Gives the new fingerprint of each member that differs from the load that is stored before. */
    public ExternalSorter plan(MemberRows rows) {
        MemberCursor[] all = {rows.cursor(), stored, previous, affected, perhapsLiving};
        for (MemberKey member; (member = MemberCursor.lowest(all)) != null; ) {
            perhapsLiving.skip(member);
            rows.take(member, this::compare);
        }
        plan.batch().rejections().refuseIfTooMany();
        plan.reach().add(plan.load().time(), null);
        return differences;
    }

    private void compare(MemberKey member, MemberRows.OfMember own) {
        MemberTask.EncodedStatement listing = listing(own);
        byte[] fingerprint = Fingerprint.of(listing.bytes());
        byte[] before = Fingerprint.orLacked(stored.next(member));
        sincePrevious.add(member, Objects.requireNonNullElse(previous.next(member), before), fingerprint, listing);
        boolean differs = !Arrays.equals(before, fingerprint);
        if (differs) {
            differences.add(new MemberRecord(member, fingerprint));
        }
        if (affected.skip(member) || differs) {
            plan.reach().addHint(codec.ownTimeOfListing(listing.bytes()));
            plan.work()
                    .add(new MemberTask(
                            member, List.of(listing), differs ? MemberTask.Novelty.NEW : MemberTask.Novelty.REPEATED));
        }
        if (supersedes && SincePrevious.isSilent(fingerprint, plan.record().holdsDeletes())) {
            plan.lostToRejection().add(member);
        }
        if (Fingerprint.isLacked(fingerprint)) {
            plan.lacked().add(member);
        } else if (!Fingerprint.isRejected(fingerprint)) {
            plan.countMember();
        }
    }

    private MemberTask.EncodedStatement listing(MemberRows.OfMember own) {
        if (!own.rejected().isEmpty()) {
            return REJECTED;
        }
        return own.rows().isEmpty()
                ? UNLISTED
                : new MemberTask.EncodedStatement(
                        own.rows().get(own.rows().size() - 1).number(), omitted.ofLast(own.rows()));
    }
}
