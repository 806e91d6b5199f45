package dev.hindsight.load.plan;

import dev.hindsight.catalog.Turn;
import dev.hindsight.history.Statement;
import dev.hindsight.load.stage.BatchStager;
import dev.hindsight.load.stage.MemberRows;
import dev.hindsight.load.stage.StagedRow;
import dev.hindsight.model.ByteWriter;
import dev.hindsight.model.LoadMode;
import dev.hindsight.model.MemberKey;
import dev.hindsight.model.Micros;
import dev.hindsight.platform.Tuning;
import dev.hindsight.platform.sort.ExternalSorter;
import dev.hindsight.platform.sort.MemberCursor;
import dev.hindsight.platform.sort.MemberRecord;
import dev.hindsight.recompute.MemberTask;
import dev.hindsight.recompute.WorkList;
import dev.hindsight.store.Fingerprints;
import dev.hindsight.store.Journal;
import dev.hindsight.store.StatementCodec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Works out which members a batch makes it necessary to recompute, and what it says of each. */
public final class Planner {

    private static final List<MemberTask.Said> UNLISTED = List.of(new MemberTask.Said(0, StatementCodec.unlisted()));

    private final Turn turn;
    private final BatchStager batch;
    private final Tuning tuning;
    private final WorkList work;
    private final @Nullable MassDeleteGuard guard;

    /** @param guard null where there is nothing to guard against, or the caller has waived it */
    public Planner(Turn turn, BatchStager batch, Tuning tuning, WorkList work, @Nullable MassDeleteGuard guard) {
        this.turn = turn;
        this.batch = batch;
        this.tuning = tuning;
        this.work = work;
        this.guard = guard;
    }

    /** For every mode but full. A reload also affects the members that it lacks. */
    public long planRows(MemberRows rows, LoadMode mode) {
        try (var others = new ExternalSorter(tuning)) {
            var journal = new Journal(turn.tables(), turn.definition());
            if (mode == LoadMode.RELOAD) {
                journal.forMembersWithVersions(others::add);
            }
            MemberCursor setAside = others.sorted();
            for (MemberKey member; (member = MemberCursor.lowest(rows.cursor(), setAside)) != null; ) {
                setAside.skip(member);
                List<StagedRow> own = rows.take(member);
                work.add(new MemberTask(member, withImportedEnds(own, journal.codec()), true));
                if (own.isEmpty() && guard != null) {
                    guard.lacks(member);
                }
            }
        }
        return finish(rows);
    }

    /**
     * Joins the batch with the full load stored before it. Only members that differ, or whose history it may change
     * all the same, go any further.
     *
     * @param affected what {@link Neighbours} found
     * @param late whether an active full load comes after this one
     */
    public long planFull(MemberRows rows, Fingerprints before, ExternalSorter affected, boolean late) {
        try (var living = new ExternalSorter(tuning)) {
            // A later full load can make a member live at this time, through its own time or as its only version.
            if (late && guard != null) {
                guard.forLivingMembers(living::add);
            }
            MemberCursor stored = before.cursor();
            MemberCursor touched = affected.sorted();
            MemberCursor alive = living.sorted();
            for (MemberKey member; (member = MemberCursor.lowest(rows.cursor(), stored, touched, alive)) != null; ) {
                alive.skip(member);
                List<StagedRow> own = rows.take(member);
                byte[] listing = own.isEmpty() ? null : batch.listing(own);
                boolean differs = !Arrays.equals(
                        stored.next(member), listing == null ? null : StatementCodec.fingerprint(listing));
                if (touched.skip(member) || differs) {
                    List<MemberTask.Said> said = listing == null
                            ? UNLISTED
                            : List.of(
                                    new MemberTask.Said(own.get(own.size() - 1).number(), listing));
                    work.add(new MemberTask(member, said, differs));
                }
                if (listing == null && guard != null) {
                    guard.lacks(member);
                }
            }
        }
        return finish(rows);
    }

    /** The batch's fingerprints, for the next full load to be compared with. */
    public void forFingerprints(MemberRows rows, Consumer<MemberRecord> fingerprints) {
        for (MemberKey member; (member = rows.cursor().peek()) != null; ) {
            fingerprints.accept(new MemberRecord(member, StatementCodec.fingerprint(batch.listing(rows.take(member)))));
        }
    }

    private long finish(MemberRows rows) {
        long members = rows.finish();
        if (guard != null) {
            guard.check();
        }
        return members;
    }

    /** {@code _valid_to} adds a delete, unless the batch has a row for the member at that time. */
    private static List<MemberTask.Said> withImportedEnds(List<StagedRow> rows, StatementCodec codec) {
        List<MemberTask.Said> said = new ArrayList<>(rows.size());
        Set<Long> times = new HashSet<>();
        for (StagedRow row : rows) {
            said.add(row.said());
            times.add(row.time());
        }
        for (StagedRow row : rows) {
            if (row.deleteAt() != StagedRow.NEVER && times.add(row.deleteAt())) {
                var delete = new Statement.Row(Micros.toInstant(row.deleteAt()), null);
                said.add(new MemberTask.Said(row.number(), codec.encode(delete, new ByteWriter())));
            }
        }
        return said;
    }
}
