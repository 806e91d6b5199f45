package dev.hindsight.load.stage;

import dev.hindsight.catalog.StoredJson;
import dev.hindsight.catalog.loads.RejectedRow;
import dev.hindsight.catalog.loads.RejectedRows;
import dev.hindsight.input.rows.InputRow;
import dev.hindsight.load.row.RowFault;
import dev.hindsight.load.row.RowStatements;
import dev.hindsight.load.row.StagedRow;
import dev.hindsight.load.turn.LoadInTurn;
import dev.hindsight.model.LoadMode;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.FieldNames;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.model.problem.RowError;
import dev.hindsight.model.problem.RowFaults;
import dev.hindsight.model.value.ByteReader;
import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.platform.sort.ExternalSorter;
import dev.hindsight.platform.sort.MemberCursor;
import dev.hindsight.platform.sort.MemberRecord;
import dev.hindsight.store.erasure.ErasedMembers;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Collects a batch's bad rows. Up to {@code maxRejects} are set aside, and any more refuse the load. */
public final class RowRejections {

    private final int maxRejects;
    private final boolean nameTwoMembers;
    private final ErasedMembers erased;
    private final StrayQuotes strayQuotes;
    private final Map<String, Integer> columnIdsByField;
    private final List<RowFault> firstFaults = new ArrayList<>();
    private final GivenRows given;
    private final ExternalSorter rejected;
    private final RowStatements statements;
    private final Instant loadTime;
    private final Instant horizon;

    /** The earliest time in the batch, which a row counts for if its own cannot be read. */
    private Instant earliest;

    private long count;

    RowRejections(LoadInTurn load, RowStatements statements, ErasedMembers erased, StrayQuotes strayQuotes) {
        this.statements = statements;
        loadTime = load.time();
        earliest = loadTime;
        horizon = load.turn().dimension().horizon().orElse(Instant.MIN);
        this.strayQuotes = strayQuotes;
        this.erased = erased;
        maxRejects = load.settings().maxRejects();
        nameTwoMembers = load.settings().mode() == LoadMode.MERGE;
        columnIdsByField = maxRejects == 0
                ? Map.of()
                : Column.idsByFieldName(load.definition().columns());
        given = new GivenRows(load.newSorter());
        rejected = load.newSorter();
    }

    /** Any row may turn out to be rejected, and must then be shown as it came. */
    void remember(InputRow row) {
        if (maxRejects > 0) {
            Instant heldAt = statements.heldAt(row);
            earliest = heldAt != null && heldAt.isBefore(earliest) ? heldAt : earliest;
            given.add(row.number(), row.asGiven(), heldAt);
        }
    }

    /** Rejects one row for its own faults, which a refusal lists. */
    public void reject(MemberKey member, List<RowFault> faults) {
        faults.stream().limit(Problem.MAX_ERRORS - firstFaults.size()).forEach(firstFaults::add);
        setAside(member, faults.stream().map(RowFault::error).toList());
    }

    /** Rejects a row that goes with one that is at fault, such as the first of two duplicates. A refusal does not list it. */
    void rejectAlong(MemberKey member, RowError reason) {
        setAside(member, List.of(reason));
    }

    /** Rejects all of a member's rows for the faults of some, since a history with a row missing would be a wrong one. */
    public void rejectAll(MemberKey member, List<StagedRow> rows, List<RowFault> faults) {
        Map<Long, RowFault> byRow = new HashMap<>();
        faults.forEach(fault -> byRow.put(fault.error().row(), fault));
        RowFault first = faults.get(0);
        boolean faultIsListed = rows.stream().anyMatch(row -> byRow.containsKey(row.number()));
        for (StagedRow row : rows) {
            RowFault fault = byRow.get(row.number());
            RowError along = row.error(
                    null,
                    null,
                    "Goes with row " + first.error().row() + " of the same member. "
                            + first.error().message());
            if (fault != null) {
                RowError own =
                        row.error(null, fault.error().value(), fault.error().message());
                reject(member, List.of(new RowFault(fault.code(), own)));
            } else if (faultIsListed) {
                rejectAlong(member, along);
            } else {
                reject(member, List.of(new RowFault(first.code(), along)));
            }
        }
    }

    /** Refuses the load for a row that must not be set aside. Without {@code maxRejects} the load is refused later anyway, with more faults. */
    void refuseAnyway(List<RowFault> faults) {
        if (maxRejects > 0) {
            refuse(
                    faults,
                    detail -> detail
                            + " Other rows may be misread, so this one is set aside only if that option is given.");
        }
    }

    public void refuseIfTooMany() {
        if (count > maxRejects) {
            refuse(
                    firstFaults,
                    detail -> maxRejects == 0
                            ? detail
                            : "More than " + maxRejects + " rows are bad (maxRejects). " + detail);
        }
    }

    public long count() {
        return count;
    }

    /** The rows that were set aside, in the batch's order. */
    public Iterator<RejectedRows.OfMember> rows() {
        if (count == 0) {
            return Collections.emptyIterator();
        }
        MemberCursor cursor = rejected.sorted();
        Function<MemberKey, GivenRows.Found> asGiven = given.finder();
        return cursor.stream()
                .map(record -> {
                    // One change event can make two rows with one number.
                    cursor.skip(record.member());
                    var in = new ByteReader(record.payload());
                    var member = new MemberKey(in.sized());
                    List<RowError> errors = List.of(StoredJson.read(in.sizedText(), RowError[].class));
                    return storable(member, asGiven.apply(record.member()), errors);
                })
                .iterator();
    }

    /** A row from before the horizon keeps no value. Once anything is erased, nor does one that may be anybody's, since any could be an erased one. */
    private RejectedRows.OfMember storable(MemberKey member, GivenRows.Found found, List<RowError> errors) {
        InputRow.AsGiven cells = found.row();
        var row = new RejectedRow(
                errors.get(0).row(), cells.names(), cells.cells(), errors, columnIds(cells.names(), errors));
        boolean mayHoldOtherRows = strayQuotes.mayHaveJoined(cells, errors);
        Instant heldAt = found.heldAt() == null || mayHoldOtherRows ? earliest : found.heldAt();
        if (heldAt.isBefore(horizon)) {
            // Its reasons stay as long as its load's other rejects do.
            return new RejectedRows.OfMember(
                    RejectedRows.NOBODY, row.withoutValues(), /* mayBeAnybodys= */ false, loadTime);
        }
        boolean mayBeAnybodys = nameTwoMembers
                || !RejectedRows.isKey(member)
                || found.changesKey()
                || cells.cells().size() != cells.names().size()
                || mayHoldOtherRows;
        return new RejectedRows.OfMember(
                member,
                mayBeAnybodys && !erased.isEmpty() ? row.withoutValues() : row.without(erased.erasedColumnIds(member)),
                mayBeAnybodys,
                heldAt);
    }

    private static void refuse(List<RowFault> faults, UnaryOperator<String> wording) {
        var all = new RowFaults(wording);
        faults.forEach(fault -> all.add(fault.code(), fault.error()));
        all.refuseIfAny();
    }

    /** Refuses at once when the list of faults is full, since more rows would add nothing. */
    private void setAside(MemberKey member, List<RowError> errors) {
        if (++count <= maxRejects) {
            byte[] json = StoredJson.write(errors).getBytes(StandardCharsets.UTF_8);
            rejected.add(new MemberRecord(
                    GivenRows.keyOf(errors.get(0).row()),
                    new ByteWriter().sized(member.bytes()).sized(json).drain()));
        } else if (firstFaults.size() == Problem.MAX_ERRORS) {
            refuseIfTooMany();
        }
    }

    private Map<String, Integer> columnIds(List<String> fields, List<RowError> errors) {
        Map<String, Integer> ids = new HashMap<>();
        Stream.concat(fields.stream(), errors.stream().map(RowError::column).filter(Objects::nonNull))
                .forEach(name -> ids.computeIfAbsent(name, any -> columnIdsByField.get(FieldNames.normalize(name))));
        return ids;
    }
}
