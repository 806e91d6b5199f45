package dev.hindsight.store.revision;

import dev.hindsight.history.keys.VersionRow;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.value.ByteReader;
import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.model.value.MemberKey;
import org.jspecify.annotations.Nullable;

/** A place in the order of versions: by member, and within a member by time. */
public record VersionCursor(MemberKey member, Tick validFrom) {

    public static final VersionCursor START = after(MemberKey.LOWEST);

    public static VersionCursor of(VersionRow row) {
        return new VersionCursor(row.member(), row.version().validFrom());
    }

    public static VersionCursor after(MemberKey member) {
        return new VersionCursor(member, Tick.OPEN);
    }

    public static VersionCursor read(@Nullable ByteReader position) {
        return position == null
                ? START
                : new VersionCursor(new MemberKey(position.sized()), new Tick(position.varint()));
    }

    public ByteWriter write() {
        return new ByteWriter().sized(member.bytes()).varint(validFrom.micros());
    }
}
