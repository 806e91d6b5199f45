package dev.hindsight.platform.sort;

import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.model.value.MemberKey;
import java.util.ArrayList;
import java.util.List;

/** Records in memory as blocks of bytes, since so many objects would burden every garbage collection. */
final class SortBuffer {

    static final int BLOCK_BYTES = 32 * 1024;

    /** What a record takes beyond its bytes while it is sorted. */
    private static final int RECORD_OVERHEAD = 72;

    private final List<byte[]> blocks = new ArrayList<>();
    private final ByteWriter block = new ByteWriter();
    private long weight;
    private MemberKey highest;
    private boolean inOrder = true;

    /**
     * The buffer counts as sorted only if none of its records comes before this member, the previous buffer's highest.
     */
    SortBuffer(MemberKey after) {
        highest = after;
    }

    void add(MemberRecord record) {
        if (highest.compareTo(record.member()) <= 0) {
            highest = record.member();
        } else {
            inOrder = false;
        }
        record.write(block);
        weight += record.member().bytes().length + record.payload().length + RECORD_OVERHEAD;
        if (block.size() >= BLOCK_BYTES) {
            blocks.add(block.drain());
        }
    }

    long weight() {
        return weight;
    }

    MemberKey highest() {
        return highest;
    }

    boolean isInOrder() {
        return inOrder;
    }

    List<byte[]> blocks() {
        if (block.size() > 0) {
            blocks.add(block.drain());
        }
        return blocks;
    }

    SortBuffer sorted() {
        if (inOrder) {
            return this;
        }
        var sorted = new SortBuffer(MemberKey.LOWEST);
        MemberCursor records = MemberCursor.ofBlocks(blocks().iterator());
        records.stream().sorted(MemberRecord.BY_MEMBER).forEachOrdered(sorted::add);
        return sorted;
    }
}
