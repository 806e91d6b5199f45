package dev.hindsight.load.guard;

import dev.hindsight.load.options.LoadSettings;
import dev.hindsight.load.plan.LoadPlan;
import dev.hindsight.load.turn.LoadInTurn;
import dev.hindsight.model.definition.KeyCodec;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.platform.sort.MemberCursor;
import dev.hindsight.platform.sort.MemberRecord;
import dev.hindsight.recompute.work.TaskChunks;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;
import org.springframework.stereotype.Component;

/** Refuses a batch that lacks so many living members that it is more likely a broken extract than the truth. */
@Component
public class MassDeleteGuard {

    private static final int KEYS_COMPARED_BY_CASE = 1000;

    private final TaskChunks chunks;

    MassDeleteGuard(TaskChunks chunks) {
        this.chunks = chunks;
    }

    /** Counts the members that live at the given time. */
    public void check(LoadPlan plan, Instant time) {
        LoadInTurn load = plan.load();
        if (plan.lacked().size() == 0
                || plan.record().holdsDeletes()
                || load.settings().waives(LoadSettings.Waiver.MASS_DELETE)) {
            return;
        }

        FeedCensus census = FeedCensus.of(plan, time, chunks);
        var share = new Share(load.definition().guardsOf(load.feed()).maxDeletePercent());
        long lacked = census.lackedLiving();
        if (lacked == 0) {
            return;
        }
        if (load.source().isOfRejects()) {
            throw ErrorCode.MASS_DELETE.problem("This is a load's file of rejects, and lacks " + lacked
                    + " living members. Send it with mode=incremental, and the first load's feed and effectiveAt.");
        }
        long living = census.living(share.enoughLivingFor(lacked));
        if (living == lacked || share.isExceededBy(lacked, living)) {
            throw ErrorCode.MASS_DELETE.problem(
                    "The batch lacks %d of the %d living members, and maxDeletePercent is %s. %s"
                            .formatted(
                                    lacked,
                                    census.living(Long.MAX_VALUE),
                                    share.maxPercent().toPlainString(),
                                    advice(plan)));
        }
    }

    private static String advice(LoadPlan plan) {
        var keys = new KeyCodec(plan.load().definition());
        Map<String, String> lacked = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        MemberCursor stored = plan.lacked().sorted();
        for (MemberRecord record; lacked.size() < KEYS_COMPARED_BY_CASE && (record = stored.next()) != null; ) {
            lacked.put(keys.describe(record.member()), keys.describe(record.member()));
        }
        MemberCursor batch = plan.batch().members();
        for (MemberRecord record; (record = batch.next()) != null; ) {
            String given = keys.describe(record.member());
            if (!lacked.getOrDefault(given, given).equals(given)) {
                return "Its keys differ from the stored ones in letter case, so it would replace those members by new ones. Mend the file, or declare"
                        + " a dimension whose key has a letterCase, and import this one's versions into it.";
            }
        }
        return "If the extract is whole, send allowMassDelete=true.";
    }
}
