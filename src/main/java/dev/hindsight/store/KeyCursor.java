package dev.hindsight.store;

import dev.hindsight.model.ByteReader;
import dev.hindsight.model.MemberKey;
import java.util.Iterator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Walks records that are in key order, so that several such streams can be joined without a hash table. */
public final class KeyCursor {

    private final Supplier<@Nullable Keyed> source;
    private @Nullable Keyed head;

    /** @param source gives the next record, or null at the end */
    KeyCursor(Supplier<@Nullable Keyed> source) {
        this.source = source;
        head = source.get();
    }

    /** The lowest member that any of the cursors has next, or null once all are at their end. */
    public static @Nullable MemberKey lowest(KeyCursor... cursors) {
        MemberKey lowest = null;
        for (KeyCursor cursor : cursors) {
            MemberKey next = cursor.peek();
            if (next != null && (lowest == null || next.compareTo(lowest) < 0)) {
                lowest = next;
            }
        }
        return lowest;
    }

    /** Records from blocks that each hold a run of them. */
    static KeyCursor ofBlocks(Iterator<byte[]> blocks) {
        return new KeyCursor(new Supplier<@Nullable Keyed>() {
            private ByteReader block = new ByteReader(new byte[0]);

            @Override
            public @Nullable Keyed get() {
                while (!block.hasMore() && blocks.hasNext()) {
                    block = new ByteReader(blocks.next());
                }
                return block.hasMore() ? Keyed.read(block) : null;
            }
        });
    }

    public @Nullable MemberKey peek() {
        return head == null ? null : head.member();
    }

    public @Nullable Keyed next() {
        Keyed next = head;
        head = next == null ? null : source.get();
        return next;
    }

    /** The member's next record, or null if the next one is another member's. */
    public byte @Nullable [] next(MemberKey member) {
        Keyed next = member.equals(peek()) ? next() : null;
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
}
