package dev.hindsight.history;

import dev.hindsight.model.MemberKey;
import dev.hindsight.model.SurrogateKey;
import java.time.Instant;

/** Marks the rows that one revision writes, and issues its new surrogate keys. */
public final class RevisionStamp {

    private final long revision;
    private final Instant time;
    private long lastKey;

    /** The last key is the highest that the dimension has ever issued. */
    public RevisionStamp(long revision, Instant time, long lastKey) {
        this.revision = revision;
        this.time = time;
        this.lastKey = lastKey;
    }

    public long lastKey() {
        return lastKey;
    }

    VersionRow issue(MemberKey member, Version version) {
        return new VersionRow(member, new SurrogateKey(++lastKey), version.validFrom(), version, time, null, revision);
    }

    /** The donor's key on this version. {@link MemberChange} decides whether that is a change. */
    VersionRow carryOver(VersionRow donor, Version version) {
        return new VersionRow(
                donor.member(), donor.surrogateKey(), donor.issuedFrom(), version, donor.addedAt(), time, revision);
    }
}
