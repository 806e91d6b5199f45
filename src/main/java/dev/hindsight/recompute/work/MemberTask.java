package dev.hindsight.recompute.work;

import dev.hindsight.history.evidence.JournalEntry;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.store.journal.HistoryWeight;
import dev.hindsight.store.journal.StatementCodec;
import java.util.ArrayList;
import java.util.List;

/**
 * One member to recompute.
 *
 * @param statements what the load in hand says of the member, if anything
 */
public record MemberTask(MemberKey member, List<EncodedStatement> statements, Novelty novelty) {

    public enum Novelty {
        /** The statements go into the journal. */
        NEW,
        /** The statement is a full load's listing that the load before it had too, so the journal holds it already. */
        REPEATED
    }

    /** A statement as it is stored. Its row is its place among the member's statements in the load. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared, and too many to copy.
    public record EncodedStatement(long row, byte[] bytes) {}

    public static List<MemberKey> members(List<MemberTask> tasks) {
        return tasks.stream().map(MemberTask::member).toList();
    }

    /** The statements as journal entries of the load in hand. */
    public List<JournalEntry> entries(StatementCodec codec, int feedId, long arrival) {
        List<JournalEntry> entries = new ArrayList<>(statements.size());
        for (EncodedStatement statement : statements) {
            entries.add(new JournalEntry(feedId, arrival, statement.row(), codec.decode(statement.bytes())));
        }
        return entries;
    }

    public List<EncodedStatement> newStatements() {
        return novelty == Novelty.NEW ? statements : List.of();
    }

    /** The weight that the task adds to the member's journal. */
    long addedWeight(HistoryWeight weight) {
        long added = 0;
        for (EncodedStatement statement : newStatements()) {
            added += weight.ofEntry(statement.bytes());
        }
        return added;
    }
}
