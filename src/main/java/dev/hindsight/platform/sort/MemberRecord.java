package dev.hindsight.platform.sort;

import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.platform.TemporaryFile;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** A member's key and a payload of bytes, which is what {@link ExternalSorter} sorts. */
public final class MemberRecord {

    static final Comparator<MemberRecord> BY_MEMBER = (one, other) -> one.member.compareTo(other.member);

    private static final byte[] NOTHING = {};

    private final MemberKey member;
    private final byte[] payload;
    /** Where the payload is, if it was too large to be carried through the sort. */
    private final TemporaryFile.@Nullable Block parked;

    public MemberRecord(MemberKey member, byte[] payload) {
        this(member, payload, null);
    }

    MemberRecord(MemberKey member, byte[] payload, TemporaryFile.@Nullable Block parked) {
        this.member = member;
        this.payload = payload;
        this.parked = parked;
    }

    public static MemberRecord of(MemberKey member) {
        return new MemberRecord(member, NOTHING);
    }

    /** Writes the record as {@link BlockScanner} reads it. */
    public void write(ByteWriter out) {
        out.sized(member.bytes());
        if (parked == null) {
            out.sized(payload);
        } else {
            out.varint(-parked.length()).varint(parked.offset());
        }
    }

    MemberRecord parkIn(TemporaryFile file) {
        return new MemberRecord(member, NOTHING, file.append(payload));
    }

    MemberRecord fetchFrom(TemporaryFile file) {
        return parked == null ? this : new MemberRecord(member, file.read(parked));
    }

    public MemberKey member() {
        return member;
    }

    public byte[] payload() {
        return payload;
    }
}
