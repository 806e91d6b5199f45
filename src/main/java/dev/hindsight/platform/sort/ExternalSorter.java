package dev.hindsight.platform.sort;

import dev.hindsight.model.ByteWriter;
import dev.hindsight.model.ErrorCode;
import dev.hindsight.model.MemberKey;
import dev.hindsight.model.Problem;
import dev.hindsight.platform.BackgroundSteps;
import dev.hindsight.platform.Tuning;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sorts any number of records by member in bounded memory. Records of one member keep their order. What does not fit
 * goes to a temporary file in sorted runs, which are merged as they are read.
 */
public final class ExternalSorter implements AutoCloseable {

    private static final int BLOCK_BYTES = 32 * 1024;

    /** What a record takes beyond its bytes while it is sorted. */
    private static final int RECORD_OVERHEAD = 72;

    private record Block(long offset, int length) {}

    private record Run(int number, MemberCursor cursor) implements Comparable<Run> {
        @Override
        public int compareTo(Run other) {
            int byMember = Objects.requireNonNull(cursor.peek()).compareTo(Objects.requireNonNull(other.cursor.peek()));
            return byMember != 0 ? byMember : Integer.compare(number, other.number);
        }
    }

    /** Records as blocks of bytes, since so many objects would burden every garbage collection. */
    private static final class Buffer {
        private final List<byte[]> blocks = new ArrayList<>();
        private final ByteWriter block = new ByteWriter();
        long weight;
        MemberKey highest;
        boolean inOrder = true;

        /** It is in order only if it also goes on from the given member. */
        Buffer(MemberKey after) {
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

        List<byte[]> blocks() {
            if (block.size() > 0) {
                blocks.add(block.drain());
            }
            return blocks;
        }

        Buffer sorted() {
            if (inOrder) {
                return this;
            }
            var sorted = new Buffer(MemberKey.LOWEST);
            MemberCursor records = MemberCursor.ofBlocks(blocks().iterator());
            Stream.iterate(records.next(), Objects::nonNull, previous -> records.next())
                    .sorted(MemberRecord.BY_MEMBER)
                    .forEachOrdered(sorted::add);
            return sorted;
        }
    }

    private final long bufferBytes;

    private final List<List<Block>> runs = new ArrayList<>();
    private final BackgroundSteps sorter = new BackgroundSteps();
    private Buffer buffer = new Buffer(MemberKey.LOWEST);
    private long size;
    private boolean spilled;
    private @Nullable FileChannel file;

    public ExternalSorter(Tuning tuning) {
        bufferBytes = tuning.sortBuffer().toBytes();
    }

    public void add(MemberKey member) {
        add(MemberRecord.of(member));
    }

    public void add(MemberRecord record) {
        buffer.add(record);
        size++;
        if (buffer.weight >= bufferBytes) {
            spill();
        }
    }

    public long size() {
        return size;
    }

    /** May be called again for another pass, once nothing more is added. */
    public MemberCursor sorted() {
        if (!spilled) {
            buffer = buffer.sorted();
            return MemberCursor.ofBlocks(buffer.blocks().iterator());
        }
        spill();
        sorter.await();
        if (runs.size() == 1) {
            return read(runs.get(0));
        }
        var heads = new PriorityQueue<Run>();
        runs.forEach(run -> heads.add(new Run(heads.size(), read(run))));
        return new MemberCursor(() -> {
            Run lowest = heads.poll();
            MemberRecord next = lowest == null ? null : lowest.cursor().next();
            if (lowest != null && lowest.cursor().peek() != null) {
                heads.add(lowest);
            }
            return next;
        });
    }

    /** Hands the buffer to another thread, so that the caller can fill the next while this one is sorted. */
    private void spill() {
        Buffer full = buffer;
        buffer = new Buffer(full.highest);
        spilled = true;
        sorter.await();
        sorter.add(() -> writeRun(full));
    }

    private void writeRun(Buffer full) {
        // Input that is in order anyway makes one long run.
        if (runs.isEmpty() || !full.inOrder) {
            runs.add(new ArrayList<>());
        }
        try {
            FileChannel channel = file();
            long offset = channel.position();
            for (byte[] bytes : full.sorted().blocks()) {
                runs.get(runs.size() - 1).add(new Block(offset, bytes.length));
                for (ByteBuffer content = ByteBuffer.wrap(bytes); content.hasRemaining(); ) {
                    offset += channel.write(content);
                }
            }
        } catch (IOException failure) {
            throw unusable(failure);
        }
    }

    private MemberCursor read(List<Block> run) {
        return MemberCursor.ofBlocks(run.stream().map(this::readBlock).iterator());
    }

    private byte[] readBlock(Block stored) {
        ByteBuffer content = ByteBuffer.allocate(stored.length());
        try {
            while (content.hasRemaining()) {
                if (file().read(content, stored.offset() + content.position()) < 0) {
                    throw new EOFException();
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
        sorter.close();
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException failure) {
            throw unusable(failure);
        }
    }
}
