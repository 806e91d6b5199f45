package dev.hindsight.maintenance.erase;

import com.dynatrace.hash4j.hashing.Hashing;
import dev.hindsight.model.definition.LetterCase;
import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.platform.Closing;
import dev.hindsight.platform.TemporaryFile;
import java.nio.LongBuffer;
import java.nio.charset.StandardCharsets;

/** Which values each erased group showed. It holds only their hashes, in a mapped temporary file, so it takes no heap. */
final class ValueHashes implements Closing.Resource {

    private static final int FIRST_SLOTS = 1 << 10;

    private final TemporaryFile file = new TemporaryFile();

    /** At most half of them are taken. A free one holds zero, and a taken one sends the search on to the next. */
    private LongBuffer slots = LongBuffer.allocate(FIRST_SLOTS);

    private int size;

    /** Adds a value in any letter case, since a follower's old revisions keep the one that its column had then. */
    void add(MemberKey origin, Object value) {
        LetterCase.spellingsOf(value)
                .distinct()
                .flatMap(LetterCase::spellingsOf)
                .distinct()
                .forEach(spelling -> put(hashOf(origin, spelling)));
    }

    boolean contains(MemberKey origin, Object value) {
        return slots.get(slotOf(hashOf(origin, value))) != 0;
    }

    @Override
    public void close() {
        file.close();
    }

    private void put(long hash) {
        int slot = slotOf(hash);
        if (slots.get(slot) == 0) {
            slots.put(slot, hash);
            size++;
            if (size > slots.capacity() / 2) {
                grow();
            }
        }
    }

    private void grow() {
        LongBuffer old = slots;
        slots = file.mapZeros(Math.multiplyExact(old.capacity(), 2 * Long.BYTES))
                .asLongBuffer();
        while (old.hasRemaining()) {
            long hash = old.get();
            if (hash != 0) {
                slots.put(slotOf(hash), hash);
            }
        }
    }

    /** The slot that has the hash, or else the free one where it belongs. */
    private int slotOf(long hash) {
        int mask = slots.capacity() - 1;
        int slot = (int) (hash >>> Integer.SIZE) & mask;
        while (slots.get(slot) != 0 && slots.get(slot) != hash) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }

    private static long hashOf(MemberKey origin, Object value) {
        return Hashing.xxh3_64()
                        .hashBytesToLong(new ByteWriter()
                                .sized(origin.bytes())
                                .bytes(ColumnType.text(value).getBytes(StandardCharsets.UTF_8))
                                .drain())
                | 1;
    }
}
