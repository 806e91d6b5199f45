package dev.hindsight.platform.sort;

import dev.hindsight.model.value.ByteReader;
import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.platform.TemporaryFile;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Steps through one block of records. It makes an object of a record only on request, since millions are only passed over. */
public final class BlockScanner {
    private final byte[] block;
    private final ByteReader in;
    private int start;
    private int keyStart;
    private int keyEnd;
    private int payloadStart;
    private int end;
    private TemporaryFile.@Nullable Block parked;

    /** Takes a block of records that {@link MemberRecord#write} wrote. */
    public BlockScanner(byte[] block) {
        this.block = block;
        in = new ByteReader(block);
    }

    /** False after the last record. */
    public boolean next() {
        if (!in.hasMore()) {
            return false;
        }
        start = end;
        keyStart = in.skip((int) in.varint());
        keyEnd = in.position();
        // A negative length marks a parked payload, and is followed by its offset.
        int length = (int) in.varint();
        parked = length < 0 ? new TemporaryFile.Block(in.varint(), -length) : null;
        payloadStart = in.skip(Math.max(length, 0));
        end = in.position();
        return true;
    }

    /** Negative if the record's member comes before this one. */
    public int compareTo(MemberKey member) {
        return Arrays.compareUnsigned(block, keyStart, keyEnd, member.bytes(), 0, member.bytes().length);
    }

    /** Moves the cursor up to the record's member, and says whether it has that one. */
    public boolean isAmong(MemberCursor members) {
        for (MemberKey member; (member = members.peek()) != null; members.next()) {
            int order = compareTo(member);
            if (order <= 0) {
                return order == 0;
            }
        }
        return false;
    }

    public int payloadLength() {
        return end - payloadStart;
    }

    public long payloadLong(int offset) {
        return in.int64At(payloadStart + offset);
    }

    public MemberRecord record() {
        return new MemberRecord(
                new MemberKey(Arrays.copyOfRange(block, keyStart, keyEnd)),
                Arrays.copyOfRange(block, payloadStart, end),
                parked);
    }

    public void copyTo(ByteWriter out) {
        out.bytes(block, start, end);
    }
}
