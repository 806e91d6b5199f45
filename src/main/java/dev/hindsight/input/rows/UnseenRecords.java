package dev.hindsight.input.rows;

import com.dynatrace.hash4j.hashing.HashStream128;
import com.dynatrace.hash4j.hashing.HashValue128;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.hindsight.input.SeenRows;
import dev.hindsight.input.cell.Records;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Those rows of a typed file whose cells have not been seen before, each with its raw hash. */
public final class UnseenRecords implements Records {
    private final Records all;
    private final SeenRows seen;
    private final HashStream128 hash = Hashing.xxh3_128().hashStream();

    public UnseenRecords(Records all, SeenRows seen) {
        this.all = all;
        this.seen = seen;
    }

    @Override
    public @Nullable List<String> header() {
        return all.header();
    }

    @Override
    public @Nullable Row next() {
        for (Row row; (row = all.next()) != null; ) {
            HashValue128 rawHash = hashOf(row.cells());
            if (!seen.skips(rawHash)) {
                return new Row(row.number(), row.line(), row.fields(), row.cells(), row.fault(), rawHash);
            }
        }
        return null;
    }

    @Override
    public void close() {
        all.close();
    }

    /** Each cell goes with its kind, since the text 1 and the number 1 are not the same to every column. */
    private HashValue128 hashOf(@Nullable Object[] cells) {
        hash.reset();
        for (Object cell : cells) {
            if (cell == null) {
                hash.putChar('-');
            } else if (cell instanceof String text) {
                hash.putChar('s').putString(text);
            } else if (cell instanceof Long whole) {
                hash.putChar('l').putLong(whole);
            } else if (cell instanceof Boolean flag) {
                hash.putChar(flag ? 't' : 'f');
            } else if (cell instanceof BigDecimal number) {
                hash.putChar('n')
                        .putInt(number.scale())
                        .putByteArray(number.unscaledValue().toByteArray());
            } else if (cell instanceof LocalDate date) {
                hash.putChar('d').putLong(date.toEpochDay());
            } else if (cell instanceof Instant time) {
                hash.putChar('i').putLong(time.getEpochSecond()).putInt(time.getNano());
            } else {
                hash.putChar('o').putString(cell.getClass().getName()).putString(cell.toString());
            }
        }
        return hash.get();
    }
}
