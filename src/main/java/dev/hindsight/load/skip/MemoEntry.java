package dev.hindsight.load.skip;

import com.dynatrace.hash4j.hashing.HashValue128;
import dev.hindsight.platform.sort.BlockScanner;
import dev.hindsight.platform.sort.MemberRecord;
import dev.hindsight.store.journal.Fingerprint;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What the memo has of a member: its {@link Fingerprint} and then, if its row may be skipped, that row's raw hash. */
final class MemoEntry {

    private MemoEntry() {}

    static byte[] of(byte[] fingerprint, @Nullable HashValue128 rawHash) {
        return rawHash == null
                ? fingerprint
                : ByteBuffer.allocate(Fingerprint.BYTES + 2 * Long.BYTES)
                        .put(fingerprint)
                        .putLong(rawHash.getMostSignificantBits())
                        .putLong(rawHash.getLeastSignificantBits())
                        .array();
    }

    static byte[] fingerprintOf(byte[] entry) {
        return entry.length > Fingerprint.BYTES ? Arrays.copyOf(entry, Fingerprint.BYTES) : entry;
    }

    static MemberRecord withoutRawHash(MemberRecord entry) {
        return new MemberRecord(entry.member(), fingerprintOf(entry.payload()));
    }

    static @Nullable HashValue128 rawHashOf(BlockScanner entry) {
        return entry.payloadLength() > Fingerprint.BYTES
                ? new HashValue128(
                        entry.payloadLong(Fingerprint.BYTES), entry.payloadLong(Fingerprint.BYTES + Long.BYTES))
                : null;
    }
}
