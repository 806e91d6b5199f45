package dev.hindsight.load.imports;

import dev.hindsight.history.evidence.Statement;
import dev.hindsight.load.row.EndRules;
import dev.hindsight.load.row.RowFault;
import dev.hindsight.load.row.StagedRow;
import dev.hindsight.load.stage.MemberRows;
import dev.hindsight.load.stage.MemberRules;
import dev.hindsight.load.stage.RejectedStarts;
import dev.hindsight.load.stage.RowRejections;
import dev.hindsight.load.stage.StagedBatch;
import dev.hindsight.load.turn.LoadInTurn;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.time.Grain;
import dev.hindsight.model.time.Micros;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.time.TimeScale;
import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.store.journal.StatementCodec;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Dates an import's rows that have no start. In a file with no such field they hold from the load's time. In any other, a
 * member's first row holds from 1900-01-01, and no other row may lack its start.
 */
public final class MissingStarts implements MemberRules {

    private static final LocalDate FIRST_DAY = LocalDate.of(1900, 1, 1);

    private final boolean fileHasStarts;
    private final RowRejections rejections;
    private final Instant earliest;
    private final @Nullable String beforeHorizon;
    private final EndRules ends;
    private final StatementCodec codec;
    private final ByteWriter buffer = new ByteWriter();

    public MissingStarts(LoadInTurn load, ImportedRows rows, StagedBatch batch) {
        Definition definition = load.definition();
        fileHasStarts = rows.hasStarts();
        rejections = batch.rejections();
        earliest = earliest(definition.timeScale());
        beforeHorizon = earliest.isBefore(load.horizon()) ? rows.startsBeforeHorizon() : null;
        ends = new EndRules(definition, load.settings());
        codec = new StatementCodec(definition);
    }

    /** The start of 1900, as a {@code firstVersionFrom} of that day would give it. */
    static Instant earliest(TimeScale scale) {
        return scale.grain() == Grain.DAY
                ? scale.startOf(FIRST_DAY)
                : Micros.toInstant(Tick.of(FIRST_DAY).micros());
    }

    @Override
    public boolean areVersions() {
        return true;
    }

    @Override
    public boolean lacksStart(StagedRow row) {
        return StatementCodec.isAtLoadTime(row.statement());
    }

    @Override
    public List<StagedRow> date(
            MemberKey member, List<StagedRow> unstarted, Stream<StagedRow> started, RejectedStarts rejected) {
        Optional<Instant> firstStart = started.map(row -> row.timed().start()).min(Comparator.naturalOrder());
        boolean areOneRow = unstarted.stream().allMatch(row -> MemberRows.isRepeat(row, unstarted.get(0)));
        boolean isOnlyRow = firstStart.isEmpty() && rejected.isEmpty();
        List<StagedRow> dated = new ArrayList<>();
        for (StagedRow row : unstarted) {
            if (!fileHasStarts) {
                atLoadTime(member, row, rejected).ifPresent(dated::add);
            } else if (beforeHorizon != null) {
                reject(member, row, ErrorCode.BEFORE_HORIZON, beforeHorizon, rejected);
            } else if (areOneRow && (isOnlyRow || endsBefore(row, firstStart))) {
                dated.add(fromEarliest(row));
            } else {
                reject(
                        member,
                        row,
                        ErrorCode.MISSING_TIME,
                        "The row has no start. Fill it in: only a member's first row may lack one, if it ends before the others start.",
                        rejected);
            }
        }
        return dated;
    }

    private boolean endsBefore(StagedRow row, Optional<Instant> start) {
        StagedRow.End end = row.timed().end();
        return end != null && start.filter(next -> ends.reachesInto(end, next)).isEmpty();
    }

    private StagedRow fromEarliest(StagedRow row) {
        var stated = (Statement.Timed) codec.decode(row.statement());
        StagedRow.Timing timing = row.timed();
        return new StagedRow(
                row.number(),
                row.line(),
                codec.encode(stated.restated(earliest, stated.change()), buffer),
                new StagedRow.Timing(
                        earliest, earliest, timing.sequence(), timing.end(), timing.importedKey(), timing.delete()));
    }

    private Optional<StagedRow> atLoadTime(MemberKey member, StagedRow row, RejectedStarts rejected) {
        StagedRow.End end = row.timed().end();
        Instant start = row.timed().start();
        if (end == null || !end.at().isBefore(start)) {
            return Optional.of(row);
        }
        if (end.kind() == StagedRow.End.Kind.DELETED_AT) {
            return Optional.of(row.emptied());
        }
        if (ends.meets(end, start)) {
            return Optional.of(row);
        }
        reject(
                member,
                row,
                ErrorCode.INVALID_VALUE,
                "The row ends before the load's time, and the file has no field with its start. Name that in fromColumn.",
                rejected);
        return Optional.empty();
    }

    private void reject(MemberKey member, StagedRow row, ErrorCode code, String message, RejectedStarts rejected) {
        rejections.reject(member, List.of(new RowFault(code, row.error(null, null, message))));
        rejected.addUnknown();
    }
}
