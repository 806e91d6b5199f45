package dev.hindsight.load.stage;

import dev.hindsight.model.ByteReader;
import dev.hindsight.model.ByteWriter;
import dev.hindsight.recompute.MemberTask;
import java.util.Arrays;

/**
 * A row of a batch while it waits to be sorted.
 *
 * @param time at which it holds, in microseconds
 * @param deleteAt when {@code _valid_to} ends it, or {@link #NEVER}
 */
@SuppressWarnings("ArrayRecordComponent") // Compared by saysTheSameAs, and too many to copy.
public record StagedRow(long number, long time, long deleteAt, byte[] statement) {

    public static final long NEVER = Long.MIN_VALUE;

    static StagedRow decode(byte[] payload) {
        var in = new ByteReader(payload);
        return new StagedRow(in.varint(), in.int64(), in.int64(), in.sized());
    }

    byte[] encode(ByteWriter out) {
        return out.varint(number).int64(time).int64(deleteAt).sized(statement).drain();
    }

    boolean saysTheSameAs(StagedRow other) {
        return deleteAt == other.deleteAt && Arrays.equals(statement, other.statement);
    }

    public MemberTask.Said said() {
        return new MemberTask.Said(number, statement);
    }
}
