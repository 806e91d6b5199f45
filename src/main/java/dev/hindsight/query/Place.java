package dev.hindsight.query;

import dev.hindsight.history.VersionRow;
import dev.hindsight.model.ByteReader;
import dev.hindsight.model.ByteWriter;
import dev.hindsight.model.MemberKey;
import dev.hindsight.model.Tick;
import org.jspecify.annotations.Nullable;

/** A place in the order of versions: by member, and within a member by time. */
record Place(MemberKey member, Tick validFrom) {

    static final Place START = after(MemberKey.LOWEST);

    static Place of(VersionRow row) {
        return new Place(row.member(), row.version().validFrom());
    }

    static Place after(MemberKey member) {
        return new Place(member, Tick.OPEN);
    }

    static Place read(@Nullable ByteReader position) {
        return position == null ? START : new Place(new MemberKey(position.sized()), new Tick(position.varint()));
    }

    ByteWriter write() {
        return new ByteWriter().sized(member.bytes()).varint(validFrom.micros());
    }
}
