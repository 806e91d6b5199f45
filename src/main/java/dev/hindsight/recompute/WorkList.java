package dev.hindsight.recompute;

import dev.hindsight.model.ByteReader;
import dev.hindsight.model.ByteWriter;
import dev.hindsight.model.MemberKey;
import dev.hindsight.store.KeyCursor;
import dev.hindsight.store.Keyed;
import dev.hindsight.store.Spill;
import dev.hindsight.store.Tuning;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/** The members to recompute, however many, handed out in key order and each once. */
public final class WorkList implements AutoCloseable {

    private final Spill tasks;
    private final ByteWriter out = new ByteWriter();

    public WorkList(Tuning tuning) {
        tasks = new Spill(tuning);
    }

    /** A member of which nothing new is said. It may be added any number of times. */
    public void add(MemberKey member) {
        tasks.add(member);
    }

    public void add(Task task) {
        out.int8(task.journaled() ? 1 : 0);
        for (Task.Said said : task.said()) {
            out.varint(said.row()).sized(said.statement());
        }
        tasks.add(new Keyed(task.member(), out.drain()));
    }

    public boolean isEmpty() {
        return tasks.size() == 0;
    }

    /** The tasks in chunks of bounded size. */
    Iterator<List<Task>> chunks(Tuning tuning) {
        KeyCursor cursor = tasks.sorted();
        return Stream.generate(() -> chunk(cursor, tuning))
                .takeWhile(chunk -> !chunk.isEmpty())
                .iterator();
    }

    private static List<Task> chunk(KeyCursor cursor, Tuning tuning) {
        List<Task> chunk = new ArrayList<>();
        long room = tuning.chunkBytes().toBytes();
        for (MemberKey member; room > 0 && chunk.size() < tuning.chunkMembers() && (member = cursor.peek()) != null; ) {
            Task task = read(member, cursor);
            room -= task.bytes();
            chunk.add(task);
        }
        return chunk;
    }

    private static Task read(MemberKey member, KeyCursor cursor) {
        List<Task.Said> said = new ArrayList<>(1);
        boolean journaled = false;
        for (byte[] payload; (payload = cursor.next(member)) != null; ) {
            var in = new ByteReader(payload);
            journaled |= in.hasMore() && in.int8() == 1;
            while (in.hasMore()) {
                said.add(new Task.Said(in.varint(), in.sized()));
            }
        }
        return new Task(member, said, journaled);
    }

    @Override
    public void close() {
        tasks.close();
    }
}
