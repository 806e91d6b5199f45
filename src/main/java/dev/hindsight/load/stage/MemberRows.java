package dev.hindsight.load.stage;

import dev.hindsight.load.LoadOptions;
import dev.hindsight.model.Definition;
import dev.hindsight.model.ErrorCode;
import dev.hindsight.model.KeyCodec;
import dev.hindsight.model.MemberKey;
import dev.hindsight.model.Problem;
import dev.hindsight.model.RowError;
import dev.hindsight.model.RowFaults;
import dev.hindsight.platform.Limits;
import dev.hindsight.platform.sort.ExternalSorter;
import dev.hindsight.platform.sort.MemberCursor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Walks a sorted batch member by member, and settles its duplicates. */
public final class MemberRows {

    private final MemberCursor cursor;
    private final LoadOptions.Duplicates duplicates;
    private final Definition definition;
    private final int maxRows;
    private final RowFaults faults = new RowFaults();
    private long members;

    public MemberRows(ExternalSorter staged, LoadOptions.Duplicates duplicates, Definition definition, Limits limits) {
        this.cursor = staged.sorted();
        this.duplicates = duplicates;
        this.definition = definition;
        this.maxRows = limits.memberRows();
    }

    public MemberCursor cursor() {
        return cursor;
    }

    /** The rows of the member that count, in the batch's order. There are none if the batch lacks it. */
    public List<StagedRow> take(MemberKey member) {
        byte[] payload = cursor.next(member);
        if (payload == null) {
            return List.of();
        }
        members++;
        StagedRow first = StagedRow.decode(payload);
        if (!member.equals(cursor.peek())) {
            return List.of(first);
        }
        List<StagedRow> rows = new ArrayList<>(List.of(first));
        Map<Long, StagedRow> lastAtTime = new HashMap<>(Map.of(first.time(), first));
        while ((payload = cursor.next(member)) != null) {
            StagedRow row = StagedRow.decode(payload);
            StagedRow earlier = lastAtTime.get(row.time());
            if (earlier == null || (duplicates == LoadOptions.Duplicates.LAST && !row.saysTheSameAs(earlier))) {
                rows.add(row);
                lastAtTime.put(row.time(), row);
            } else if (duplicates == LoadOptions.Duplicates.REFUSE && !row.saysTheSameAs(earlier)) {
                faults.add(
                        ErrorCode.DUPLICATE_KEY,
                        error(
                                member,
                                row,
                                "Differs from row " + earlier.number()
                                        + ", which has the same key and time. Remove one, or send duplicates=last or duplicates=first."));
            }
            if (rows.size() > maxRows) {
                String message = "One member has more than " + maxRows + " rows in this batch. Check the dimension's"
                        + " key, or raise hindsight.limits.member-rows.";
                throw new Problem(ErrorCode.LIMIT_EXCEEDED, message, List.of(error(member, row, message)));
            }
        }
        return rows;
    }

    /** Refuses any duplicates, and returns how many members the batch has. */
    public long finish() {
        faults.refuseIfAny();
        return members;
    }

    private RowError error(MemberKey member, StagedRow row, String message) {
        return new RowError(
                row.number(), String.join(",", definition.key()), new KeyCodec(definition).describe(member), message);
    }
}
