package dev.hindsight.source.watermark;

import dev.hindsight.model.time.Micros;
import dev.hindsight.model.value.ByteReader;
import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.platform.Tuning;
import dev.hindsight.platform.sort.ExternalSorter;
import dev.hindsight.platform.sort.MemberRecord;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;

/** The rows that a run with a watermark has read, in a temporary file. Which of them count is known only at the end. */
final class RowsOfThisRun implements AutoCloseable {

    /**
     * @param isPositionErased whether its position is a value that must not be stored
     * @param isNew whether no earlier load is known to have had the same row
     * @param firstLoaded the time of the load that had it, if the row keeps that time
     */
    record Row(
            long number,
            long member,
            Optional<BigDecimal> position,
            boolean isPositionErased,
            long fingerprint,
            boolean isNew,
            Optional<Instant> firstLoaded) {

        Optional<BigDecimal> storablePosition() {
            return isPositionErased ? Optional.empty() : position;
        }

        RememberedRows.Row asKnown(Instant loadTime) {
            return new RememberedRows.Row(fingerprint, firstLoaded.orElse(loadTime), member, storablePosition());
        }
    }

    private final ExternalSorter rows;
    private final ByteWriter out = new ByteWriter();

    RowsOfThisRun(Tuning tuning) {
        rows = new ExternalSorter(tuning);
    }

    void add(Row row) {
        RememberedRows.writePosition(out.varint(row.number()).int64(row.member()), row.position());
        out.varint(row.isPositionErased() ? 1 : 0).int64(row.fingerprint()).varint(row.isNew() ? 1 : 0);
        row.firstLoaded().map(Micros::of).ifPresent(out::int64);
        rows.add(new MemberRecord(MemberKey.LOWEST, out.drain()));
    }

    Stream<Row> stream() {
        return rows.sorted().stream().map(record -> decode(new ByteReader(record.payload())));
    }

    private static Row decode(ByteReader in) {
        return new Row(
                in.varint(),
                in.int64(),
                RememberedRows.readPosition(in),
                in.varint() == 1,
                in.int64(),
                in.varint() == 1,
                in.hasMore() ? Optional.of(Micros.toInstant(in.int64())) : Optional.empty());
    }

    @Override
    public void close() {
        rows.close();
    }
}
