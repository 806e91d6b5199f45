package dev.hindsight.history.keys;

import dev.hindsight.history.fold.Version;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.model.value.SurrogateKey;
import java.time.Instant;

/** Marks the rows that one revision writes, and issues its new surrogate keys. */
public final class RevisionStamp {

    private final long revision;
    private final Instant time;
    private final long highestEarlierKey;
    private long lastKey;

    /** New keys start above the highest that the dimension has ever issued or imported. */
    public RevisionStamp(long revision, Instant time, long highestEarlierKey) {
        this.revision = revision;
        this.time = time;
        this.highestEarlierKey = highestEarlierKey;
        lastKey = highestEarlierKey;
    }

    public long lastKey() {
        return lastKey;
    }

    Instant time() {
        return time;
    }

    long highestEarlierKey() {
        return highestEarlierKey;
    }

    VersionRow issue(MemberKey member, Version version) {
        if (lastKey == Long.MAX_VALUE) {
            throw ErrorCode.LIMIT_EXCEEDED.problem("No surrogate key is left above the imported ones, which reach "
                    + Long.MAX_VALUE + ". Import into a new dimension, with smaller keys.");
        }
        return new VersionRow(member, new SurrogateKey(++lastKey), version.validFrom(), version, time, null, revision);
    }

    /** Puts an earlier key on this version. {@link MemberChange} decides whether that is a change. */
    VersionRow carryOver(MemberKey member, IssuedKey key, Version version) {
        Instant addedAt = key.addedAt();
        return new VersionRow(
                member,
                key.key(),
                key.issuedFrom(),
                version,
                addedAt == null ? time : addedAt,
                addedAt == null ? null : time,
                revision);
    }
}
