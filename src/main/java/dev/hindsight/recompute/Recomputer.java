package dev.hindsight.recompute;

import dev.hindsight.catalog.Effect;
import dev.hindsight.catalog.Turn;
import dev.hindsight.history.MemberChange;
import dev.hindsight.model.Definition;
import dev.hindsight.platform.Tuning;
import dev.hindsight.store.Fingerprints;
import dev.hindsight.store.Journal;
import dev.hindsight.store.TableSchema;
import java.util.function.Consumer;
import org.springframework.stereotype.Component;

/** Where a load, a revert, a redefinition and a rebuild all end up. Each only picks other members. */
@Component
public class Recomputer {

    private final Tuning tuning;

    Recomputer(Tuning tuning) {
        this.tuning = tuning;
    }

    public WorkList newWorkList() {
        return new WorkList(tuning);
    }

    public WorkList everyMember(Turn turn) {
        WorkList work = newWorkList();
        try {
            new Journal(turn.tables(), turn.definition()).forEveryMember(work::add);
            return work;
        } catch (RuntimeException failure) {
            work.close();
            throw failure;
        }
    }

    /** Computes what {@link #apply} would do, and writes nothing. Each change has the member's whole history. */
    public Effect preview(Turn turn, RecomputeJob job, Consumer<MemberChange> changes) {
        return new Recomputation(turn, job, tuning, Recomputation.Purpose.PREVIEW, changes).run();
    }

    public Effect apply(Turn turn, RecomputeJob job) {
        Effect effect = new Recomputation(turn, job, tuning, Recomputation.Purpose.APPLY, change -> {}).run();
        if (!turn.dimension().isPopulated()) {
            new TableSchema(turn.tables()).index(job.definition());
            turn.dimension().markPopulated();
        }
        return effect;
    }

    /** Stores the whole journal as it reads under a new definition: without dropped columns, and with wider types. */
    public void rewriteJournal(Turn turn, Definition definition, WorkList members) {
        var journal = new Journal(turn.tables(), definition);
        members.chunks(tuning)
                .forEachRemaining(chunk -> Parts.forEach(
                        chunk,
                        tuning,
                        (part, room) -> journal.read(part, 0, room),
                        (tasks, entries) -> journal.replace(entries)));
        Fingerprints.dropDigest(turn.tables());
    }
}
