package dev.hindsight.store.journal;

import com.dynatrace.hash4j.hashing.HashValue128;
import com.dynatrace.hash4j.hashing.Hashing;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What stands for a member's listing when two full loads are compared: the statement's kind, and a hash of the statement. */
public final class Fingerprint {

    public static final int BYTES = 1 + 2 * Long.BYTES;

    /** Stands for a member that the load lacks. */
    public static final byte[] LACKED = {};

    private Fingerprint() {}

    public static byte[] of(byte[] listing) {
        if (Arrays.equals(listing, StatementCodec.unlisted())) {
            return LACKED;
        }
        HashValue128 hash = Hashing.xxh3_128().hashBytesTo128Bits(listing);
        return ByteBuffer.allocate(BYTES)
                .put(listing[0])
                .putLong(hash.getMostSignificantBits())
                .putLong(hash.getLeastSignificantBits())
                .array();
    }

    /** Takes null too, for a member that a list of fingerprints does not have. */
    public static byte[] orLacked(byte @Nullable [] fingerprint) {
        return fingerprint == null ? LACKED : fingerprint;
    }

    public static boolean isLacked(byte[] fingerprint) {
        return fingerprint.length == 0;
    }

    public static boolean isRejected(byte[] fingerprint) {
        return !isLacked(fingerprint) && StatementCodec.isRejected(fingerprint);
    }

    /** Whether the member has a row that is neither rejected nor a delete. */
    public static boolean listsValues(byte[] fingerprint) {
        return !isLacked(fingerprint) && StatementCodec.listsValues(fingerprint);
    }
}
