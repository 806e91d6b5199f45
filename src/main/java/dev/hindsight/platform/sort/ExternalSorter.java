package dev.hindsight.platform.sort;

import dev.hindsight.model.value.MemberKey;
import dev.hindsight.platform.BackgroundSteps;
import dev.hindsight.platform.TemporaryFile;
import dev.hindsight.platform.Tuning;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;

/**
 * Sorts any number of records by member in bounded memory. Records of one member keep their order. What does not fit
 * goes to a temporary file in sorted runs, which are merged as they are read.
 */
public final class ExternalSorter implements AutoCloseable {

    /** A merge holds a block of each run in memory. More runs than this are first merged in groups. */
    private static final int MAX_MERGED_RUNS = 256;

    private static final int ORDERED_BUFFER_BYTES = 512 * 1024;

    private record OpenRun(int number, MemberCursor cursor) implements Comparable<OpenRun> {
        @Override
        public int compareTo(OpenRun other) {
            int byMember = Objects.requireNonNull(cursor.peek()).compareTo(Objects.requireNonNull(other.cursor.peek()));
            return byMember != 0 ? byMember : Integer.compare(number, other.number);
        }
    }

    private final long bufferBytes;
    private final TemporaryFile file = new TemporaryFile();
    private final BackgroundSteps sorting = new BackgroundSteps();
    private List<List<TemporaryFile.Block>> runs = new ArrayList<>();
    private SortBuffer buffer = new SortBuffer(MemberKey.LOWEST);
    private long size;
    private boolean spilled;
    private boolean hasParkedPayloads;

    public ExternalSorter(Tuning tuning) {
        this(tuning.sortBuffer().toBytes());
    }

    private ExternalSorter(long bufferBytes) {
        this.bufferBytes = bufferBytes;
    }

    /** Records that come in order make one run however small the buffer is, so they get a small one. */
    public static ExternalSorter forOrderedInput() {
        return new ExternalSorter(ORDERED_BUFFER_BYTES);
    }

    public void add(MemberKey member) {
        add(MemberRecord.of(member));
    }

    public void add(MemberRecord record) {
        boolean large = record.payload().length > SortBuffer.BLOCK_BYTES;
        hasParkedPayloads |= large;
        buffer.add(large ? record.parkIn(file) : record);
        size++;
        if (buffer.weight() >= bufferBytes) {
            spill();
        }
    }

    public long size() {
        return size;
    }

    /** The records in order. A cursor is of no use once more is added, but this may be called again for another pass. */
    public MemberCursor sorted() {
        MemberCursor records = spilled ? mergeAll() : sortInMemory();
        return hasParkedPayloads ? records.map(record -> record.fetchFrom(file)) : records;
    }

    private MemberCursor sortInMemory() {
        buffer = buffer.sorted();
        return MemberCursor.ofBlocks(buffer.blocks().iterator());
    }

    private MemberCursor mergeAll() {
        spill();
        sorting.await();
        while (runs.size() > MAX_MERGED_RUNS) {
            List<List<TemporaryFile.Block>> longer = new ArrayList<>();
            for (int from = 0; from < runs.size(); from += MAX_MERGED_RUNS) {
                longer.add(write(merge(runs.subList(from, Math.min(from + MAX_MERGED_RUNS, runs.size())))));
            }
            runs = longer;
        }
        return merge(runs);
    }

    private MemberCursor merge(List<List<TemporaryFile.Block>> some) {
        if (some.size() == 1) {
            return read(some.get(0));
        }
        var heads = new PriorityQueue<OpenRun>();
        some.forEach(run -> heads.add(new OpenRun(heads.size(), read(run))));
        return new MemberCursor(() -> {
            OpenRun lowest = heads.poll();
            MemberRecord next = lowest == null ? null : lowest.cursor().next();
            if (lowest != null && lowest.cursor().peek() != null) {
                heads.add(lowest);
            }
            return next;
        });
    }

    /** Hands the buffer to another thread, so that the caller can fill the next while this one is sorted. */
    private void spill() {
        SortBuffer full = buffer;
        buffer = new SortBuffer(full.highest());
        spilled = true;
        sorting.await();
        sorting.add(() -> {
            // Input that is in order anyway makes one long run.
            if (runs.isEmpty() || !full.isInOrder()) {
                runs.add(new ArrayList<>());
            }
            full.sorted().blocks().forEach(block -> runs.get(runs.size() - 1).add(file.append(block)));
        });
    }

    private List<TemporaryFile.Block> write(MemberCursor records) {
        List<TemporaryFile.Block> run = new ArrayList<>();
        records.forBlocks(SortBuffer.BLOCK_BYTES, block -> run.add(file.append(block)));
        return run;
    }

    private MemberCursor read(List<TemporaryFile.Block> run) {
        return MemberCursor.ofBlocks(run.stream().map(file::read).iterator());
    }

    @Override
    public void close() {
        sorting.close();
        file.close();
    }
}
