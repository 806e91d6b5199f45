package dev.hindsight.store;

import dev.hindsight.model.ByteReader;
import dev.hindsight.model.ByteWriter;
import dev.hindsight.model.MemberKey;
import java.util.Comparator;

/** Some bytes about a member. */
public final class Keyed {

    static final Comparator<Keyed> BY_MEMBER = (one, other) -> one.member.compareTo(other.member);

    private static final byte[] NOTHING = {};

    private final MemberKey member;
    private final byte[] payload;

    public Keyed(MemberKey member, byte[] payload) {
        this.member = member;
        this.payload = payload;
    }

    public static Keyed of(MemberKey member) {
        return new Keyed(member, NOTHING);
    }

    static Keyed read(ByteReader in) {
        return new Keyed(new MemberKey(in.sized()), in.sized());
    }

    void write(ByteWriter out) {
        out.sized(member.bytes()).sized(payload);
    }

    public MemberKey member() {
        return member;
    }

    public byte[] payload() {
        return payload;
    }
}
