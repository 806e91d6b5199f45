package dev.hindsight.recompute;

import dev.hindsight.model.MemberKey;
import java.util.List;

/**
 * One member to recompute.
 *
 * @param said what the load in hand says of it, if anything
 * @param journaled whether that goes into the journal; a full load's row does not if the load before had it too
 */
public record MemberTask(MemberKey member, List<Said> said, boolean journaled) {

    /** One encoded statement, and the row of the batch that it came from. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared, and too many to copy.
    public record Said(long row, byte[] statement) {}

    static List<MemberKey> members(List<MemberTask> tasks) {
        return tasks.stream().map(MemberTask::member).toList();
    }

    long bytes() {
        long bytes = 0;
        for (Said one : said) {
            bytes += one.statement().length;
        }
        return bytes;
    }
}
