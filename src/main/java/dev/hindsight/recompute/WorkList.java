package dev.hindsight.recompute;

import dev.hindsight.model.ByteReader;
import dev.hindsight.model.ByteWriter;
import dev.hindsight.model.MemberKey;
import dev.hindsight.platform.Tuning;
import dev.hindsight.platform.sort.ExternalSorter;
import dev.hindsight.platform.sort.MemberCursor;
import dev.hindsight.platform.sort.MemberRecord;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/** The members to recompute, however many, handed out in key order and each once. */
public final class WorkList implements AutoCloseable {

    private final ExternalSorter tasks;
    private final ByteWriter out = new ByteWriter();

    public WorkList(Tuning tuning) {
        tasks = new ExternalSorter(tuning);
    }

    /** A member of which nothing new is said. It may be added any number of times. */
    public void add(MemberKey member) {
        tasks.add(member);
    }

    public void add(MemberTask task) {
        out.int8(task.journaled() ? 1 : 0);
        for (MemberTask.Said said : task.said()) {
            out.varint(said.row()).sized(said.statement());
        }
        tasks.add(new MemberRecord(task.member(), out.drain()));
    }

    public boolean isEmpty() {
        return tasks.size() == 0;
    }

    /** The tasks in chunks of bounded size. */
    Iterator<List<MemberTask>> chunks(Tuning tuning) {
        MemberCursor cursor = tasks.sorted();
        return Stream.generate(() -> chunk(cursor, tuning))
                .takeWhile(chunk -> !chunk.isEmpty())
                .iterator();
    }

    private static List<MemberTask> chunk(MemberCursor cursor, Tuning tuning) {
        List<MemberTask> chunk = new ArrayList<>();
        long room = tuning.chunkBytes().toBytes();
        for (MemberKey member; room > 0 && chunk.size() < tuning.chunkMembers() && (member = cursor.peek()) != null; ) {
            MemberTask task = read(member, cursor);
            room -= task.bytes();
            chunk.add(task);
        }
        return chunk;
    }

    private static MemberTask read(MemberKey member, MemberCursor cursor) {
        List<MemberTask.Said> said = new ArrayList<>(1);
        boolean journaled = false;
        for (byte[] payload; (payload = cursor.next(member)) != null; ) {
            var in = new ByteReader(payload);
            journaled |= in.hasMore() && in.int8() == 1;
            while (in.hasMore()) {
                said.add(new MemberTask.Said(in.varint(), in.sized()));
            }
        }
        return new MemberTask(member, said, journaled);
    }

    @Override
    public void close() {
        tasks.close();
    }
}
