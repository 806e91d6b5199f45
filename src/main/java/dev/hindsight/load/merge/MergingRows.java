package dev.hindsight.load.merge;

import dev.hindsight.history.evidence.Statement;
import dev.hindsight.input.rows.InputRow;
import dev.hindsight.input.spec.RowSpec;
import dev.hindsight.load.options.MergeFields;
import dev.hindsight.load.row.LoadFields;
import dev.hindsight.load.row.RowFault;
import dev.hindsight.load.row.RowKeys;
import dev.hindsight.load.row.StagedRow;
import dev.hindsight.load.row.TimedRows;
import dev.hindsight.load.turn.LoadInTurn;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.KeyCodec;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.model.value.Patch;
import dev.hindsight.model.value.StateChange;
import dev.hindsight.platform.Limits;
import dev.hindsight.store.erasure.ErasedMembers;
import dev.hindsight.store.journal.StatementCodec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows that each name a member, and the one that it is merged into. One that ends a merge is staged as a delete. */
public final class MergingRows extends TimedRows {

    private static final class Fields extends LoadFields {

        Fields(LoadInTurn load) {
            super(load);
            // The field that the request names outranks _effective_at, which change events always have.
            starts.add(0, starts.get(starts.size() - 1));
        }

        @Override
        public RowSpec rowSpec() {
            return super.rowSpec().merging();
        }
    }

    private final int[] intoPositions;
    private final RowKeys keys;
    private final RowKeys intoKeys;
    private final KeyCodec intoCodec;
    private final StatementCodec statements;
    private final ErasedMembers erased;

    public MergingRows(LoadInTurn load, Limits limits) {
        super(load, new Fields(load));
        Definition definition = load.definition();
        Definition byInto = MergeFields.keyedByInto(definition);
        intoPositions = definition.positionsOf(byInto.keyColumns());
        keys = new RowKeys(definition, fields, limits);
        intoKeys = new RowKeys(byInto, fields, limits);
        intoCodec = new KeyCodec(byInto);
        statements = new StatementCodec(definition);
        erased = new ErasedMembers(load.turn().tables());
    }

    /** No merge may name an erased member, on either side. */
    @Override
    public boolean suppresses(MemberKey member, InputRow row) {
        return !erased.isEmpty() && erased.contains(intoKeys.memberOf(row, new ArrayList<>()));
    }

    /** The member that a staged row names as the other, if it names one. */
    public @Nullable MemberKey into(StagedRow row) {
        return ((Statement.Changing) statements.decode(row.statement())).change() instanceof Patch values
                ? intoCodec.memberOf(
                        Arrays.stream(intoPositions).mapToObj(values::get).toList())
                : null;
    }

    /** A change event that lacks the other member is refused as any such row is, whatever {@code missing} says. */
    @Override
    protected boolean saysNull(InputRow row, int position) {
        return row.has(fields.ofColumn(position));
    }

    @Override
    protected Statement statement(InputRow row, Statement.Timed usual, List<RowFault> faults) {
        if (settings.options().fromColumn() != null && !times.hasOwnTime(row) && !row.has(fields.start(row))) {
            faults.add(lacks(
                    row, fields.start(row), "Name the field with the merges' times in fromColumn, or leave that out."));
        }
        if (fields.isDelete(row)) {
            return usual;
        }
        List<Integer> into =
                Arrays.stream(intoPositions).mapToObj(fields::ofColumn).toList();
        if (into.stream().noneMatch(row::has)) {
            // Taking it for blank would end the merge of every member in a file that calls the field something else.
            faults.add(
                    lacks(
                            row,
                            into.get(0),
                            "Name the field with the member that it is merged into in intoColumns. To end a merge, leave that field blank."));
        } else if (into.stream().map(row::value).allMatch(KeyCodec::isBlank)
                || intoKeys.memberOf(row, faults).equals(keys.memberOf(row, new ArrayList<>()))) {
            return usual.restated(usual.time(), StateChange.DELETE);
        }
        return usual;
    }

    @Override
    protected StagedRow.@Nullable End end(InputRow row, List<RowFault> faults) {
        if (super.end(row, faults) != null) {
            faults.add(new RowFault(
                    ErrorCode.INVALID_VALUE,
                    row.error(
                            fields.nameOf(fields.end(row)),
                            null,
                            "A merge has no end. Send a later row that merges the member into nobody.")));
        }
        return null;
    }

    private RowFault lacks(InputRow row, int field, String advice) {
        return new RowFault(
                ErrorCode.MISSING_COLUMN, row.error(fields.nameOf(field), null, "The row lacks this field. " + advice));
    }
}
