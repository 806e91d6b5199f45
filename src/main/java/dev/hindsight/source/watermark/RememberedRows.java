package dev.hindsight.source.watermark;

import com.dynatrace.hash4j.hashing.Hashing;
import dev.hindsight.model.time.Micros;
import dev.hindsight.model.value.ByteReader;
import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.model.value.MemberKey;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.springframework.util.function.SingletonSupplier;

/** Rows that have been loaded, and that a later run with a watermark may read again. */
public final class RememberedRows {

    /**
     * @param member see {@link #tagOf}
     * @param position empty if the row has none, or if it is an erased or forgotten value
     * @param firstLoaded the time of the load that first read it
     */
    record Row(long fingerprint, Instant firstLoaded, long member, Optional<BigDecimal> position) {

        boolean isBelow(BigDecimal start) {
            return position.filter(own -> own.compareTo(start) < 0).isPresent();
        }

        Row withoutPosition(long keptMember) {
            return new Row(fingerprint, firstLoaded, keptMember, Optional.empty());
        }
    }

    interface ForgottenRows {
        Optional<Instant> timeOf(long member, BigDecimal position);
    }

    /** The most rows that are remembered of those that every run reads again. They take about 35 MB of heap. */
    public static final int CAPACITY = 200_000;

    /**
     * The most rows that are remembered of those that are read again only when an open transaction ends. Every run
     * until then has to store them.
     */
    public static final int CAPACITY_FOR_LATE_COMMITS = 20_000;

    static final RememberedRows NONE = new RememberedRows(Stream.empty());

    /** Stands for a row's member where that is not known. */
    static final long ANYBODY = 0;

    /** Stands for a member that a horizon has removed, key and all. No erasure of another member takes its rows. */
    private static final long GONE = 1;

    /** So many rows are kept below those that will be read again, for an erasure to lower the watermark to. */
    private static final int MARGIN = 100;

    /** The fingerprint of the row that stands for all that were forgotten. It has the latest of their times. */
    private static final long FORGOTTEN = 0;

    private static final Comparator<Row> BY_POSITION = Comparator.comparing(
            row -> row.position().orElse(null), Comparator.nullsLast(Comparator.<BigDecimal>naturalOrder()));

    /** Keeps the highest rows from its start on, and passes the others on. */
    private static final class Tier implements Consumer<Row> {

        private final PriorityQueue<Row> kept = new PriorityQueue<>(BY_POSITION);
        private final BigDecimal start;
        private final int capacity;
        private final Consumer<Row> next;

        Tier(BigDecimal start, int capacity, Consumer<Row> next) {
            this.start = start;
            this.capacity = capacity;
            this.next = next;
        }

        @Override
        public void accept(Row row) {
            if (row.isBelow(start)) {
                next.accept(row);
            } else if (kept.add(row) && kept.size() > capacity) {
                next.accept(kept.remove());
            }
        }
    }

    private final Map<Long, Row> byFingerprint = new HashMap<>();

    private RememberedRows(Stream<Row> rows) {
        rows.forEach(this::add);
    }

    /**
     * Keeps the loaded rows that later runs will read again, or the highest of them if they are too many.
     *
     * @param start of a run while the open transactions stay open
     * @param lowestStart of a run once they have all ended
     */
    static RememberedRows from(BigDecimal start, BigDecimal lowestStart, Stream<Row> loaded) {
        var known = new RememberedRows(Stream.empty());
        var margin = new Tier(WatermarkProgress.BEGINNING, MARGIN, known::forget);
        var forLateCommits = new Tier(lowestStart, CAPACITY_FOR_LATE_COMMITS, margin);
        var readAgain = new Tier(start, CAPACITY, forLateCommits);
        loaded.forEach(row -> {
            if (row.fingerprint() == FORGOTTEN) {
                known.forget(row);
            } else {
                readAgain.accept(row);
            }
        });
        Stream.of(readAgain, forLateCommits, margin).forEach(tier -> tier.kept.forEach(known::add));
        return known;
    }

    static RememberedRows decode(byte[] stored) {
        Stream.Builder<Row> rows = Stream.builder();
        for (var in = new ByteReader(stored); in.hasMore(); ) {
            rows.add(new Row(in.int64(), Micros.toInstant(in.int64()), in.int64(), readPosition(in)));
        }
        return new RememberedRows(rows.build());
    }

    /** The hash of a member's key, by which an erasure finds the member's rows. */
    static long tagOf(MemberKey member) {
        return Hashing.murmur3_128().hashBytesToLong(member.bytes());
    }

    static void writePosition(ByteWriter out, Optional<BigDecimal> position) {
        out.sized(position.map(BigDecimal::toString).orElse("").getBytes(StandardCharsets.UTF_8));
    }

    static Optional<BigDecimal> readPosition(ByteReader in) {
        return Optional.of(in.sizedText()).filter(text -> !text.isEmpty()).map(BigDecimal::new);
    }

    byte[] encode() {
        var out = new ByteWriter();
        stream().sorted(Comparator.comparingLong(Row::fingerprint)).forEach(row -> {
            out.int64(row.fingerprint()).int64(Micros.of(row.firstLoaded())).int64(row.member());
            writePosition(out, row.position());
        });
        return out.drain();
    }

    /**
     * Takes the rows that the next run reads again. Those past the capacity, as after a bulk insert, are kept as one row
     * with the sum of their fingerprints, so that a poll which finds just those again makes no load.
     */
    void addOverflow(Stream<Row> readAgain) {
        readAgain
                .filter(row -> !byFingerprint.containsKey(row.fingerprint()))
                .reduce((sum, row) ->
                        new Row(sum.fingerprint() + row.fingerprint(), row.firstLoaded(), ANYBODY, Optional.empty()))
                .ifPresent(this::add);
    }

    /**
     * Whether a run's unremembered rows, given by their fingerprints, are none, or just those that {@link #addOverflow}
     * summed up.
     */
    boolean areTheOverflow(LongStream unknown) {
        LongSummaryStatistics rows = unknown.summaryStatistics();
        return rows.getCount() == 0 || byFingerprint.containsKey(rows.getSum());
    }

    Optional<Instant> firstLoaded(long fingerprint) {
        return Optional.ofNullable(byFingerprint.get(fingerprint)).map(Row::firstLoaded);
    }

    /**
     * Dates a member's row at a position whose rows have been forgotten, so that nothing tells whether it was loaded. The
     * latest time of those rows outranks whatever the source said of the member before, and no upload made since. It
     * gives no time for a member with a known row, which may be later.
     *
     * @param lookbackStart from which an unknown row is most likely a new one
     */
    ForgottenRows forgottenBelow(BigDecimal lookbackStart) {
        Optional<Instant> time = firstLoaded(FORGOTTEN);
        Optional<BigDecimal> lowest =
                stream().flatMap(row -> row.position().stream()).min(Comparator.naturalOrder());
        Supplier<Set<Long>> members =
                SingletonSupplier.of(() -> stream().map(Row::member).collect(Collectors.toSet()));
        return (member, position) -> time.filter(any -> position.compareTo(lookbackStart) < 0
                && lowest.filter(known -> position.compareTo(known) <= 0).isPresent()
                && !members.get().contains(member));
    }

    /** The rows that a run from this start does not read. */
    Stream<Row> below(BigDecimal start) {
        return stream().filter(row -> row.isBelow(start) || row.fingerprint() == FORGOTTEN);
    }

    RememberedRows without(List<MemberKey> members) {
        Set<Long> tags = members.stream().map(RememberedRows::tagOf).collect(Collectors.toSet());
        var others = new RememberedRows(Stream.empty());
        stream().forEach(row -> {
            if (tags.contains(row.member()) || row.member() == ANYBODY) {
                others.forget(row);
            } else {
                others.add(row);
            }
        });
        return others;
    }

    /**
     * Takes the position from the rows that a later one had replaced by the horizon, and the member too from those of members that are
     * gone. Their fingerprints stay for as long as runs read them again, or they would be loaded anew.
     */
    RememberedRows forgetting(Stream<MemberKey> gone, Instant horizon) {
        Set<Long> living = stream().map(Row::member).collect(Collectors.toCollection(HashSet::new));
        gone.forEach(member -> living.remove(tagOf(member)));
        Map<Long, Row> lastByHorizon = stream()
                .filter(row ->
                        row.firstLoaded().isBefore(horizon) && row.position().isPresent())
                .collect(Collectors.toMap(Row::member, row -> row, BinaryOperator.maxBy(BY_POSITION)));
        return new RememberedRows(stream().map(row -> {
            if (!living.contains(row.member())) {
                return row.withoutPosition(GONE);
            }
            boolean wasReplaced = BY_POSITION.compare(row, lastByHorizon.getOrDefault(row.member(), row)) < 0;
            return wasReplaced ? row.withoutPosition(row.member()) : row;
        }));
    }

    /** The row with this fingerprint, if it is known, but not by its position. */
    Optional<Row> findWithoutPosition(long fingerprint) {
        return Optional.ofNullable(byFingerprint.get(fingerprint))
                .filter(row -> row.position().isEmpty());
    }

    NavigableSet<BigDecimal> positions() {
        return stream().flatMap(row -> row.position().stream()).collect(Collectors.toCollection(TreeSet::new));
    }

    boolean isEmpty() {
        return byFingerprint.isEmpty();
    }

    private Stream<Row> stream() {
        return byFingerprint.values().stream();
    }

    private void add(Row row) {
        byFingerprint.put(row.fingerprint(), row);
    }

    private void forget(Row row) {
        if (firstLoaded(FORGOTTEN).map(row.firstLoaded()::isAfter).orElse(true)) {
            add(new Row(FORGOTTEN, row.firstLoaded(), ANYBODY, Optional.empty()));
        }
    }
}
