package dev.hindsight.store.erasure;

import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.store.SqlFragment;
import java.security.MessageDigest;
import java.util.List;
import org.apache.commons.codec.digest.DigestUtils;

/** Makes the hash that is all that is kept of an erased member's key. Not for several threads at once. */
final class KeyHashes {

    private final long dimensionId;
    private final MessageDigest sha256 = DigestUtils.getSha256Digest();

    KeyHashes(long dimensionId) {
        this.dimensionId = dimensionId;
    }

    /** The hash covers the dimension's id, so that the hashes of two dimensions cannot be matched up. */
    byte[] of(MemberKey member) {
        return sha256.digest(
                new ByteWriter().int64(dimensionId).bytes(member.bytes()).drain());
    }

    SqlFragment arrayOf(List<MemberKey> members) {
        return SqlFragment.value(members.stream().map(this::of).toArray(byte[][]::new));
    }
}
