package dev.hindsight.load.imports;

import dev.hindsight.catalog.loads.RejectedRows;
import dev.hindsight.history.evidence.Statement;
import dev.hindsight.input.rows.InputRow;
import dev.hindsight.load.row.RowFault;
import dev.hindsight.load.row.StagedRow;
import dev.hindsight.load.row.TimedRows;
import dev.hindsight.load.stage.StagedBatch;
import dev.hindsight.load.turn.LoadInTurn;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.model.time.TimeScale;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.model.value.SurrogateKey;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The rows of an existing history table: each is a version, with its start, its end and its surrogate key. */
public final class ImportedRows extends TimedRows {

    private final ImportedFields imported;
    private final TimeScale scale;
    private final ImportedKeyIndex keys;
    private final Map<String, Integer> unseenFields;
    private boolean hasStarts;

    public ImportedRows(LoadInTurn load) {
        this(load, new ImportedFields(load));
    }

    private ImportedRows(LoadInTurn load, ImportedFields fields) {
        super(load, fields);
        imported = fields;
        scale = load.definition().timeScale();
        keys = new ImportedKeyIndex(load.newSorter());
        unseenFields = fields.namedByTheRequest();
    }

    public ImportedKeyIndex keys() {
        return keys;
    }

    /** Whether any row has a field for a start, even an empty one. */
    boolean hasStarts() {
        return hasStarts;
    }

    /** Refuses a batch that has rows, but no field of a name that the request gives. */
    public void refuseUnseenFields(StagedBatch batch) {
        if (batch.summary().rows() > 0 && !unseenFields.isEmpty()) {
            Map.Entry<String, Integer> named =
                    unseenFields.entrySet().iterator().next();
            throw ErrorCode.MISSING_COLUMN.problem("No row has the field %s that %s names. Check its spelling."
                    .formatted(Excerpt.quoted(fields.nameOf(named.getValue())), named.getKey()));
        }
    }

    @Override
    public void see(InputRow row) {
        hasStarts = hasStarts || imported.hasStartField(row);
        unseenFields.values().removeIf(field -> row.has(field) || !row.errors().isEmpty());
        keys.reserve(importedKey(row));
    }

    /** Also leaves out the rows that stand for an unknown member. */
    @Override
    public boolean suppresses(MemberKey member, InputRow row) {
        SurrogateKey key = importedKey(row);
        if (SurrogateKey.UNKNOWN.equals(key) || super.suppresses(member, row)) {
            return true;
        }
        if (key != null && key.value() <= 0 && member.equals(RejectedRows.NOBODY)) {
            keys.addUnknownMember(key, row.number());
            return true;
        }
        return false;
    }

    @Override
    public Optional<StagedRow> read(MemberKey member, InputRow row, List<RowFault> faults) {
        Optional<StagedRow> staged = super.read(member, row, faults);
        staged.ifPresent(good -> keys.add(member, good));
        return staged;
    }

    @Override
    public @Nullable Instant heldAt(InputRow row) {
        Instant time = super.heldAt(row);
        return time != null && !times.hasOwnTime(row) && imported.hasStartField(row)
                ? MissingStarts.earliest(scale)
                : time;
    }

    /** Why a row cannot hold from the start of 1900. */
    String startsBeforeHorizon() {
        return times.beforeHorizon("With no start, the row holds from");
    }

    /** A row with no start is no fault yet: {@link MissingStarts} dates it once its member's other rows are known. */
    @Override
    protected Instant time(InputRow row, List<RowFault> faults) {
        return times.hasOwnTime(row) ? super.time(row, faults) : times.ofTheLoad();
    }

    @Override
    protected Statement statement(InputRow row, Statement.Timed usual, List<RowFault> faults) {
        return imported.isInferred(row) ? new Statement.Inferred(scale.cut(usual.time())) : usual;
    }

    @Override
    protected StagedRow.@Nullable End end(InputRow row, List<RowFault> faults) {
        Instant start = times.hasOwnTime(row) ? times.start(row) : MissingStarts.earliest(scale);
        StagedRow.End deletion = times.deletion(row, imported.deletedAt(), start, faults);
        return deletion != null ? deletion : times.end(row, start, faults);
    }

    @Override
    protected @Nullable SurrogateKey importedKey(InputRow row) {
        return imported.surrogateKey(row);
    }
}
