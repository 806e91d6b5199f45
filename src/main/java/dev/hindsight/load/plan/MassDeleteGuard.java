package dev.hindsight.load.plan;

import dev.hindsight.catalog.Turn;
import dev.hindsight.model.ErrorCode;
import dev.hindsight.model.MemberKey;
import dev.hindsight.model.Tick;
import dev.hindsight.platform.Tuning;
import dev.hindsight.store.VersionStore;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Refuses a batch that lacks so many living members that it is more likely a broken extract than the truth. */
public final class MassDeleteGuard {

    private static final int FEW = 10;
    private static final BigDecimal HUNDRED = BigDecimal.valueOf(100);

    private final VersionStore versions;
    private final BigDecimal maxPercent;
    private final Tick time;
    private final int chunkMembers;
    private final List<MemberKey> unchecked = new ArrayList<>();
    private long lackedLiving;

    public MassDeleteGuard(Turn turn, Instant time, Tuning tuning) {
        this.versions = new VersionStore(turn.tables(), turn.definition(), turn.definition());
        this.maxPercent = turn.definition().maxDeletePercent();
        this.time = turn.definition().timeScale().cut(time);
        this.chunkMembers = tuning.chunkMembers();
    }

    void forLivingMembers(Consumer<MemberKey> members) {
        versions.forLivingMembers(time, members);
    }

    /** A member that the batch lacks, and that may be living. */
    void lacks(MemberKey member) {
        unchecked.add(member);
        if (unchecked.size() >= chunkMembers) {
            countUnchecked();
        }
    }

    void check() {
        countUnchecked();
        if (lackedLiving == 0 || !isTooMany(versions.countLiving(time, enoughToPass()))) {
            return;
        }
        throw ErrorCode.MASS_DELETE.problem(
                "The batch lacks %d of the %d living members, and maxDeletePercent is %s. If the extract is whole, send allowMassDelete=true."
                        .formatted(
                                lackedLiving, versions.countLiving(time, Long.MAX_VALUE), maxPercent.toPlainString()));
    }

    private boolean isTooMany(long living) {
        return living == lackedLiving
                || (lackedLiving >= FEW
                        && HUNDRED.multiply(BigDecimal.valueOf(lackedLiving))
                                        .compareTo(maxPercent.multiply(BigDecimal.valueOf(living)))
                                > 0);
    }

    /** So many living members settle the question, which spares counting them all. */
    private long enoughToPass() {
        return lackedLiving < FEW ? lackedLiving + 1 : (long) (lackedLiving * 100 / maxPercent.doubleValue() + 2);
    }

    private void countUnchecked() {
        lackedLiving += versions.countLivingAmong(unchecked, time);
        unchecked.clear();
    }
}
