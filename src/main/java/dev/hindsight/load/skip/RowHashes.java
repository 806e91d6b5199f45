package dev.hindsight.load.skip;

import com.dynatrace.hash4j.hashing.HashValue128;
import dev.hindsight.input.rows.InputRow;
import dev.hindsight.load.row.RowFault;
import dev.hindsight.load.row.RowKeys;
import dev.hindsight.load.turn.LoadInTurn;
import dev.hindsight.model.value.ByteReader;
import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.platform.sort.ExternalSorter;
import dev.hindsight.platform.sort.MemberCursor;
import dev.hindsight.platform.sort.MemberRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The raw hashes of the rows that a load has staged, by member, on their way to the memo. */
final class RowHashes {

    private final RowKeys keys;
    private final ExternalSorter rows;
    private final ByteWriter out = new ByteWriter();
    private final List<RowFault> ignoredFaults = new ArrayList<>();
    private long hashed;

    RowHashes(LoadInTurn load, RowKeys keys) {
        this.keys = keys;
        rows = load.newSorter();
    }

    /** A row with no hash is noted too, since a member with several rows gets none. */
    void add(InputRow row, @Nullable HashValue128 hash) {
        add(keys.memberOf(row, ignoredFaults), row.number(), hash);
        ignoredFaults.clear();
    }

    void add(MemberKey member, long row, @Nullable HashValue128 hash) {
        if (hash != null) {
            out.varint(row).int64(hash.getMostSignificantBits()).int64(hash.getLeastSignificantBits());
            hashed++;
        }
        rows.add(new MemberRecord(member, out.drain()));
    }

    long count() {
        return hashed;
    }

    /** Finds the hash of a member's row. A member with several rows, or with an excepted one, has none. Ask in key order. */
    Function<MemberKey, @Nullable HashValue128> finder(Set<Long> exceptRows) {
        MemberCursor cursor = rows.sorted();
        return member -> {
            byte[] row = cursor.reaches(member) ? cursor.next(member) : null;
            if (row == null || row.length == 0 || member.equals(cursor.peek())) {
                return null;
            }
            var in = new ByteReader(row);
            return exceptRows.contains(in.varint()) ? null : new HashValue128(in.int64(), in.int64());
        };
    }
}
