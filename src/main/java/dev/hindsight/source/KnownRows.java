package dev.hindsight.source;

import com.dynatrace.hash4j.hashing.Hashing;
import dev.hindsight.model.ByteReader;
import dev.hindsight.model.ByteWriter;
import dev.hindsight.model.MemberKey;
import dev.hindsight.model.Micros;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Rows that have been loaded, and that a later run with a watermark may read again. */
final class KnownRows {

    /**
     * @param member see {@link #tagOf}
     * @param position empty if the row has none, or if it is an erased value
     * @param firstLoaded the time of the load that first read it
     */
    record Row(long fingerprint, Instant firstLoaded, long member, Optional<BigDecimal> position) {

        boolean isBelow(BigDecimal start) {
            return position.filter(own -> own.compareTo(start) < 0).isPresent();
        }
    }

    /** About 35 MB of heap. Any further row is dated by the run that reads it again, as a row without a watermark is. */
    static final int CAPACITY = 200_000;

    static final KnownRows NONE = new KnownRows(Stream.empty());

    /** Stands for a row's member where that is not known. */
    static final long ANYBODY = 0;

    /** So many rows are kept below those that will be read again, for an erasure to lower the watermark to. */
    private static final int MARGIN = 100;

    private static final Comparator<Row> BY_POSITION = Comparator.comparing(
            row -> row.position().orElse(null), Comparator.nullsLast(Comparator.<BigDecimal>naturalOrder()));

    private final Map<Long, Row> byFingerprint = new HashMap<>();

    private KnownRows(Stream<Row> rows) {
        rows.forEach(row -> byFingerprint.put(row.fingerprint(), row));
    }

    /** Keeps those that a run from this start would read, and the highest of them if they are too many. */
    static KnownRows from(BigDecimal start, Stream<Row> loaded) {
        var readAgain = new PriorityQueue<>(BY_POSITION);
        var below = new PriorityQueue<>(BY_POSITION);
        loaded.forEach(row -> {
            boolean isBelow = row.isBelow(start);
            PriorityQueue<Row> kept = isBelow ? below : readAgain;
            kept.add(row);
            if (kept.size() > (isBelow ? MARGIN : CAPACITY)) {
                kept.remove();
            }
        });
        return new KnownRows(Stream.concat(readAgain.stream(), below.stream()));
    }

    static KnownRows decode(byte[] stored) {
        Stream.Builder<Row> rows = Stream.builder();
        for (var in = new ByteReader(stored); in.hasMore(); ) {
            rows.add(new Row(in.int64(), Micros.toInstant(in.int64()), in.int64(), readPosition(in)));
        }
        return new KnownRows(rows.build());
    }

    /** A hash, by which an erasure finds the member's rows. */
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

    Optional<Instant> firstLoaded(long fingerprint) {
        return Optional.ofNullable(byFingerprint.get(fingerprint)).map(Row::firstLoaded);
    }

    KnownRows without(MemberKey member) {
        long tag = tagOf(member);
        return new KnownRows(stream().filter(row -> row.member() != tag && row.member() != ANYBODY));
    }

    NavigableSet<BigDecimal> positions() {
        return stream().flatMap(row -> row.position().stream()).collect(Collectors.toCollection(TreeSet::new));
    }

    Stream<Row> stream() {
        return byFingerprint.values().stream();
    }

    boolean isEmpty() {
        return byFingerprint.isEmpty();
    }
}
