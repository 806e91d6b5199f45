package dev.hindsight.store.journal;

import com.dynatrace.hash4j.hashing.HashValue128;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.hindsight.platform.sort.BlockScanner;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * What stands for a member's row in a full load when the next one is compared with it: the statement's kind, a hash of the
 * statement and, if the row has one, its raw hash.
 */
public final class Fingerprint {
    /** Among a load's differences, it stands for a member that the load lacks. */
    public static final byte[] LACKED = {};

    private static final int HASH_BYTES = 2 * Long.BYTES;
    private static final int WITHOUT_RAW_HASH = 1 + HASH_BYTES;

    private Fingerprint() {}

    public static byte[] of(byte[] statement, @Nullable HashValue128 rawHash) {
        HashValue128 hash = Hashing.xxh3_128().hashBytesTo128Bits(statement);
        ByteBuffer out = ByteBuffer.allocate(WITHOUT_RAW_HASH + (rawHash == null ? 0 : HASH_BYTES))
                .put(statement[0])
                .putLong(hash.getMostSignificantBits())
                .putLong(hash.getLeastSignificantBits());
        return (rawHash == null
                        ? out
                        : out.putLong(rawHash.getMostSignificantBits()).putLong(rawHash.getLeastSignificantBits()))
                .array();
    }

    /** Whether two rows say the same, however they were spelt. Null stands for no row. */
    public static boolean saySame(byte @Nullable [] one, byte @Nullable [] other) {
        return (one == null || other == null)
                ? one == null && other == null
                : Arrays.equals(one, 0, WITHOUT_RAW_HASH, other, 0, WITHOUT_RAW_HASH);
    }

    public static boolean hasRawHash(int length) {
        return length > WITHOUT_RAW_HASH;
    }

    /** Of a record whose fingerprint has one. */
    public static HashValue128 rawHashOf(BlockScanner record) {
        return new HashValue128(
                record.payloadLong(WITHOUT_RAW_HASH), record.payloadLong(WITHOUT_RAW_HASH + Long.BYTES));
    }
}
