package dev.hindsight.platform.sort;

import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.model.value.MemberKey;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Walks records that are in key order, so that several such streams can be joined without a hash table. */
public final class MemberCursor {

    private final Supplier<@Nullable MemberRecord> source;
    private @Nullable MemberRecord head;

    /** The source gives the next record, or null at the end. */
    public MemberCursor(Supplier<@Nullable MemberRecord> source) {
        this.source = source;
        head = source.get();
    }

    /** The lowest member that any of the cursors has next, or null once all are at their end. */
    public static @Nullable MemberKey lowest(MemberCursor... cursors) {
        MemberKey lowest = null;
        for (MemberCursor cursor : cursors) {
            MemberKey next = cursor.peek();
            if (next != null && (lowest == null || next.compareTo(lowest) < 0)) {
                lowest = next;
            }
        }
        return lowest;
    }

    public static MemberCursor empty() {
        return new MemberCursor(() -> null);
    }

    /** Merges two cursors that are each in this order already. The order must go by member first. */
    public static MemberCursor merge(MemberCursor one, MemberCursor other, Comparator<MemberRecord> order) {
        return new MemberCursor(
                () -> other.head == null || (one.head != null && order.compare(one.head, other.head) <= 0)
                        ? one.next()
                        : other.next());
    }

    /** Merges two cursors in key order. Among one member's records, those of the first cursor come first. */
    public static MemberCursor merge(MemberCursor one, MemberCursor other) {
        return merge(one, other, MemberRecord.BY_MEMBER);
    }

    /** Records from blocks that each hold a run of them. */
    public static MemberCursor ofBlocks(Iterator<byte[]> blocks) {
        return new MemberCursor(new Supplier<@Nullable MemberRecord>() {
            private BlockScanner block = new BlockScanner(new byte[0]);

            @Override
            public @Nullable MemberRecord get() {
                while (!block.next()) {
                    if (!blocks.hasNext()) {
                        return null;
                    }
                    block = new BlockScanner(blocks.next());
                }
                return block.record();
            }
        });
    }

    public @Nullable MemberKey peek() {
        return head == null ? null : head.member();
    }

    public @Nullable MemberRecord next() {
        MemberRecord next = head;
        head = next == null ? null : source.get();
        return next;
    }

    /** The member's next record, or null if the next one is another member's. */
    public byte @Nullable [] next(MemberKey member) {
        MemberRecord next = member.equals(peek()) ? next() : null;
        return next == null ? null : next.payload();
    }

    /** Passes the member's records, and says whether it had any. */
    public boolean skip(MemberKey member) {
        boolean found = false;
        while (next(member) != null) {
            found = true;
        }
        return found;
    }

    /** Passes the records of so many members, or of all that are left, and gives those members. */
    public List<MemberKey> nextMembers(int most) {
        List<MemberKey> members = new ArrayList<>();
        for (MemberKey next; members.size() < most && (next = peek()) != null; skip(next)) {
            members.add(next);
        }
        return members;
    }

    /** Hands over the remaining members, each once, in lists of up to so many. */
    public void forChunks(int most, Consumer<List<MemberKey>> work) {
        while (head != null) {
            work.accept(nextMembers(most));
        }
    }

    /** Passes all members before this one, and says whether it is next. */
    public boolean reaches(MemberKey member) {
        while (head != null && head.member().compareTo(member) < 0) {
            next();
        }
        return member.equals(peek());
    }

    /** The remaining records. The first is taken at once, and each of the others when the stream reaches it. */
    public Stream<MemberRecord> stream() {
        return Stream.iterate(next(), Objects::nonNull, previous -> next());
    }

    public MemberCursor filter(Predicate<MemberRecord> wanted) {
        return new MemberCursor(() -> {
            MemberRecord record = next();
            while (record != null && !wanted.test(record)) {
                record = next();
            }
            return record;
        });
    }

    /** The remaining records' members, without their payloads. */
    public MemberCursor members() {
        return map(record -> MemberRecord.of(record.member()));
    }

    /** Hands over the remaining records in blocks that {@link #ofBlocks} reads. */
    void forBlocks(int blockBytes, Consumer<byte[]> blocks) {
        var block = new ByteWriter();
        for (MemberRecord record; (record = next()) != null; ) {
            record.write(block);
            if (block.size() >= blockBytes || head == null) {
                blocks.accept(block.drain());
            }
        }
    }

    public MemberCursor map(UnaryOperator<MemberRecord> change) {
        return new MemberCursor(() -> {
            MemberRecord record = next();
            return record == null ? null : change.apply(record);
        });
    }
}
