package dev.hindsight.recompute.work;

import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.value.ByteReader;
import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.platform.Tuning;
import dev.hindsight.platform.sort.ExternalSorter;
import dev.hindsight.platform.sort.MemberCursor;
import dev.hindsight.platform.sort.MemberRecord;
import dev.hindsight.store.journal.HistoryWeight;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;

/** The members to recompute, however many, handed out in key order and each once. */
public final class WorkList implements AutoCloseable {

    /** A member's statements are sorted in records of about this size, so that none is copied whole. */
    private static final int RECORD_BYTES = 16 * 1024;

    /** The first byte of a record whose statements are not new. */
    private static final int REPEATED = 1;

    private final ExternalSorter records;
    private final HistoryWeight weight;

    private final ByteWriter out = new ByteWriter();
    private long heaviestAddition;

    public WorkList(Definition definition, Tuning tuning) {
        records = new ExternalSorter(tuning);

        weight = new HistoryWeight(definition);
    }

    /** Adds a member of which nothing new is said. A member may be added any number of times. */
    public void add(MemberKey member) {
        records.add(member);
    }

    public void add(MemberTask task) {
        heaviestAddition = Math.max(heaviestAddition, task.addedWeight(weight));
        Iterator<MemberTask.EncodedStatement> statements = task.statements().iterator();
        do {
            out.int8(task.novelty() == MemberTask.Novelty.REPEATED ? REPEATED : 0);
            while (statements.hasNext() && out.size() < RECORD_BYTES) {
                MemberTask.EncodedStatement statement = statements.next();
                out.varint(statement.row()).sized(statement.bytes());
            }
            records.add(new MemberRecord(task.member(), out.drain()));
        } while (statements.hasNext());
    }

    /**
     * Takes the next member's records from a list's cursor. A record with no payload, as any list of members has, adds no statement.
     *
     * @param onStatement is shown each statement as it is read, so that the caller can claim memory for it
     */
    static MemberTask read(MemberKey member, MemberCursor records, Consumer<byte[]> onStatement) {
        List<MemberTask.EncodedStatement> statements = new ArrayList<>(1);
        MemberTask.Novelty novelty = MemberTask.Novelty.NEW;
        for (byte[] payload; (payload = records.next(member)) != null; ) {
            var in = new ByteReader(payload);
            novelty = in.hasMore() && in.int8() == REPEATED ? MemberTask.Novelty.REPEATED : novelty;
            while (in.hasMore()) {
                var statement = new MemberTask.EncodedStatement(in.varint(), in.sized());
                onStatement.accept(statement.bytes());
                statements.add(statement);
            }
        }
        return new MemberTask(member, statements, novelty);
    }

    /** At least the number of its members. */
    public long size() {
        return records.size();
    }

    public boolean isEmpty() {
        return records.size() == 0;
    }

    /** The most weight that the list adds to any one member's journal. */
    long heaviestAddition() {
        return heaviestAddition;
    }

    /** The list in key order, for {@link TaskChunks} to read. */
    public MemberCursor cursor() {
        return records.sorted();
    }

    @Override
    public void close() {
        records.close();
    }
}
