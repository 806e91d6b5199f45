package dev.hindsight.platform.sort;

import dev.hindsight.model.ByteReader;
import dev.hindsight.model.ByteWriter;
import dev.hindsight.model.MemberKey;
import java.util.Comparator;

/** Some bytes about a member. */
public final class MemberRecord {

    static final Comparator<MemberRecord> BY_MEMBER = (one, other) -> one.member.compareTo(other.member);

    private static final byte[] NOTHING = {};

    private final MemberKey member;
    private final byte[] payload;

    public MemberRecord(MemberKey member, byte[] payload) {
        this.member = member;
        this.payload = payload;
    }

    public static MemberRecord of(MemberKey member) {
        return new MemberRecord(member, NOTHING);
    }

    static MemberRecord read(ByteReader in) {
        return new MemberRecord(new MemberKey(in.sized()), in.sized());
    }

    public void write(ByteWriter out) {
        out.sized(member.bytes()).sized(payload);
    }

    public MemberKey member() {
        return member;
    }

    public byte[] payload() {
        return payload;
    }
}
