package dev.hindsight.store;

import dev.hindsight.model.ByteWriter;
import dev.hindsight.model.ErrorCode;
import dev.hindsight.model.MemberKey;
import dev.hindsight.model.Problem;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * Sorts any number of records by member in bounded memory. Records of one member keep their order. What does not fit
 * goes to a temporary file in sorted runs, which are merged as they are read.
 */
public final class Spill implements AutoCloseable {

    private static final int BLOCK_BYTES = 32 * 1024;
    private static final int RECORD_OVERHEAD = 72;

    private record Block(long offset, int length) {}

    private record Run(int number, KeyCursor cursor) implements Comparable<Run> {
        @Override
        public int compareTo(Run other) {
            int byMember = Objects.requireNonNull(cursor.peek()).compareTo(Objects.requireNonNull(other.cursor.peek()));
            return byMember != 0 ? byMember : Integer.compare(number, other.number);
        }
    }

    private final long bufferBytes;
    private final List<Keyed> buffer = new ArrayList<>();
    private final List<List<Block>> runs = new ArrayList<>();
    private long bufferedBytes;
    private long size;
    private MemberKey lastWritten = MemberKey.LOWEST;
    private @Nullable FileChannel file;

    public Spill(Tuning tuning) {
        bufferBytes = tuning.sortBuffer().toBytes();
    }

    public void add(MemberKey member) {
        add(Keyed.of(member));
    }

    public void add(Keyed record) {
        buffer.add(record);
        size++;
        bufferedBytes += record.member().bytes().length + record.payload().length + RECORD_OVERHEAD;
        if (bufferedBytes >= bufferBytes) {
            writeRun();
        }
    }

    public long size() {
        return size;
    }

    /** May be called again for another pass, once nothing more is added. */
    public KeyCursor sorted() {
        if (runs.isEmpty()) {
            buffer.sort(Comparator.comparing(Keyed::member));
            Iterator<Keyed> records = buffer.iterator();
            return new KeyCursor(() -> records.hasNext() ? records.next() : null);
        }
        writeRun();
        if (runs.size() == 1) {
            return read(runs.get(0));
        }
        var heads = new PriorityQueue<Run>();
        runs.forEach(run -> heads.add(new Run(heads.size(), read(run))));
        return new KeyCursor(() -> {
            Run lowest = heads.poll();
            Keyed next = lowest == null ? null : lowest.cursor().next();
            if (lowest != null && lowest.cursor().peek() != null) {
                heads.add(lowest);
            }
            return next;
        });
    }

    private void writeRun() {
        if (buffer.isEmpty()) {
            return;
        }
        buffer.sort(Comparator.comparing(Keyed::member));
        // Input that is in order anyway makes one long run.
        if (runs.isEmpty() || buffer.get(0).member().compareTo(lastWritten) < 0) {
            runs.add(new ArrayList<>());
        }
        var block = new ByteWriter();
        for (Keyed record : buffer) {
            if (block.size() >= BLOCK_BYTES) {
                writeBlock(block);
            }
            record.write(block);
            lastWritten = record.member();
        }
        writeBlock(block);
        buffer.clear();
        bufferedBytes = 0;
    }

    private void writeBlock(ByteWriter block) {
        try {
            FileChannel channel = file();
            runs.get(runs.size() - 1).add(new Block(channel.position(), block.size()));
            for (ByteBuffer content = block.view(); content.hasRemaining(); ) {
                channel.write(content);
            }
            block.clear();
        } catch (IOException failure) {
            throw unusable(failure);
        }
    }

    private KeyCursor read(List<Block> run) {
        return KeyCursor.ofBlocks(run.stream().map(this::readBlock).iterator());
    }

    private byte[] readBlock(Block block) {
        ByteBuffer content = ByteBuffer.allocate(block.length());
        try {
            while (content.hasRemaining()) {
                if (file().read(content, block.offset() + content.position()) < 0) {
                    throw new java.io.EOFException();
                }
            }
        } catch (IOException failure) {
            throw unusable(failure);
        }
        return content.array();
    }

    /** Where the system allows it, the file has no name from the start, so not even a crash leaves it behind. */
    private FileChannel file() throws IOException {
        if (file == null) {
            file = FileChannel.open(
                    Files.createTempFile("hindsight-sort-", null),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
        }
        return file;
    }

    private static Problem unusable(IOException failure) {
        return ErrorCode.UNAVAILABLE.problem(
                "The service cannot use its temporary folder (" + failure.getMessage() + "). Check its free space.");
    }

    @Override
    public void close() {
        buffer.clear();
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException failure) {
            throw unusable(failure);
        }
    }
}
