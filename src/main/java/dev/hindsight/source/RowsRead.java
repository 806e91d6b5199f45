package dev.hindsight.source;

import dev.hindsight.model.ByteReader;
import dev.hindsight.model.ByteWriter;
import dev.hindsight.model.MemberKey;
import dev.hindsight.model.Micros;
import dev.hindsight.platform.Tuning;
import dev.hindsight.platform.sort.ExternalSorter;
import dev.hindsight.platform.sort.MemberCursor;
import dev.hindsight.platform.sort.MemberRecord;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** The rows that a run with a watermark has read, in a temporary file. Which of them count is known only at the end. */
final class RowsRead implements AutoCloseable {

    /** @param firstLoaded empty unless an earlier load had the same row */
    record Row(long number, Optional<BigDecimal> position, long fingerprint, Optional<Instant> firstLoaded) {

        /** Whether a run that starts there reads this row. */
        boolean isReadFrom(Optional<BigDecimal> start) {
            return position.isEmpty() || start.isEmpty() || position.get().compareTo(start.get()) >= 0;
        }
    }

    private final ExternalSorter rows;
    private final ByteWriter out = new ByteWriter();

    RowsRead(Tuning tuning) {
        rows = new ExternalSorter(tuning);
    }

    void add(Row row) {
        out.varint(row.number())
                .sized(row.position().map(BigDecimal::toString).orElse("").getBytes(StandardCharsets.UTF_8))
                .int64(row.fingerprint());
        row.firstLoaded().map(Micros::of).ifPresent(out::int64);
        rows.add(new MemberRecord(MemberKey.LOWEST, out.drain()));
    }

    Stream<Row> stream() {
        MemberCursor cursor = rows.sorted();
        return Stream.iterate(cursor.next(), Objects::nonNull, previous -> cursor.next())
                .map(record -> decode(new ByteReader(record.payload())));
    }

    private static Row decode(ByteReader in) {
        return new Row(
                in.varint(),
                Optional.of(in.sizedText()).filter(text -> !text.isEmpty()).map(BigDecimal::new),
                in.int64(),
                in.hasMore() ? Optional.of(Micros.toInstant(in.int64())) : Optional.empty());
    }

    @Override
    public void close() {
        rows.close();
    }
}
