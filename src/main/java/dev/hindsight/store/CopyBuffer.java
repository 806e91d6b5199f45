package dev.hindsight.store;

import dev.hindsight.model.time.Grain;
import dev.hindsight.model.time.Micros;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.value.ByteWriter;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;
import org.postgresql.util.ByteConverter;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.JdbcTemplate;

/** Rows in COPY's binary format, which spares the server all parsing. */
public final class CopyBuffer {

    private static final byte[] SIGNATURE = "PGCOPY\n\377\r\n\0".getBytes(StandardCharsets.ISO_8859_1);
    private static final long EPOCH_DAY = LocalDate.of(2000, 1, 1).toEpochDay();
    private static final long EPOCH_MICROS = EPOCH_DAY * Grain.DAY.micros();

    private static final int FULL_BYTES = 3 << 20;

    private final ByteWriter out = new ByteWriter();
    private int rows;
    private int rowStart;

    public CopyBuffer row(int fields) {
        if (rows++ == 0) {
            out.bytes(SIGNATURE).int32(0).int32(0);
        }
        rowStart = out.size();
        out.int16(fields);
        return this;
    }

    public boolean isEmpty() {
        return rows == 0;
    }

    public int size() {
        return out.size();
    }

    /** Whether it is time to send the rows. */
    public boolean isFull() {
        return out.size() >= FULL_BYTES;
    }

    /** The size of the last row. */
    public int rowBytes() {
        return out.size() - rowStart;
    }

    public CopyBuffer bytes(byte[] value) {
        out.int32(value.length).bytes(value);
        return this;
    }

    public CopyBuffer integer(int value) {
        out.int32(Integer.BYTES).int32(value);
        return this;
    }

    public CopyBuffer bigint(long value) {
        out.int32(Long.BYTES).int64(value);
        return this;
    }

    public CopyBuffer tick(@Nullable Tick tick, Grain grain) {
        if (tick == null) {
            return value(null);
        }
        if (grain == Grain.DAY) {
            return integer(tick.isOpen() ? Integer.MAX_VALUE : (int) (tick.micros() / Grain.DAY.micros() - EPOCH_DAY));
        }
        return bigint(tick.isOpen() ? Long.MAX_VALUE : tick.micros() - EPOCH_MICROS);
    }

    /** A canonical value of any type. */
    public CopyBuffer value(@Nullable Object value) {
        if (value == null) {
            out.int32(-1);
        } else if (value instanceof Long whole) {
            bigint(whole);
        } else if (value instanceof BigDecimal decimal) {
            bytes(ByteConverter.numeric(decimal.scale() < 0 ? decimal.setScale(0, RoundingMode.UNNECESSARY) : decimal));
        } else if (value instanceof Boolean flag) {
            out.int32(1).int8(flag ? 1 : 0);
        } else if (value instanceof LocalDate date) {
            integer((int) (date.toEpochDay() - EPOCH_DAY));
        } else if (value instanceof Instant instant) {
            bigint(Micros.of(instant) - EPOCH_MICROS);
        } else {
            bytes(value.toString().getBytes(StandardCharsets.UTF_8));
        }
        return this;
    }

    /** Sends the rows and starts afresh. */
    public void copyTo(JdbcTemplate jdbc, String tableAndColumns) {
        if (rows == 0) {
            return;
        }
        ByteBuffer content = out.int16(-1).view();
        jdbc.execute((ConnectionCallback<Long>) connection -> {
            CopyIn copy = connection
                    .unwrap(PGConnection.class)
                    .getCopyAPI()
                    .copyIn("copy " + tableAndColumns + " from stdin (format binary)");
            copy.writeToCopy(content.array(), content.arrayOffset(), content.limit());
            return copy.endCopy();
        });
        out.clear();
        rows = 0;
    }
}
