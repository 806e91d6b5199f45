package dev.hindsight.remote.read;

import dev.hindsight.input.value.IsoTimes;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.SignStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQuery;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the lines of PostgreSQL's {@code COPY} as the cells that {@link PostgresSession#getter} would give. */
record CopyText(List<ResultField> fields, BitSet unusedFields) {

    /** Binary values are read as hexadecimal, and the server may be set to write them in another way. */
    static final String SETTINGS = "set local bytea_output = hex";

    private static final String ESCAPES = "bfnrtv";
    private static final String ESCAPED = "\b\f\n\r\t\013";

    /** Also reads years of more than four digits, years before Christ, and offsets with seconds. */
    private static final DateTimeFormatter ANY_TIME = new DateTimeFormatterBuilder()
            .appendValue(ChronoField.YEAR_OF_ERA, 4, 7, SignStyle.NOT_NEGATIVE)
            .appendPattern("-MM-dd[ HH:mm:ss")
            .appendFraction(ChronoField.NANO_OF_SECOND, 0, 6, true)
            .appendPattern("[")
            .appendOffset("+HH:mm:ss", "+00")
            .appendPattern("]][ ")
            .appendText(ChronoField.ERA, Map.of(0L, "BC"))
            .appendPattern("]")
            .parseDefaulting(ChronoField.ERA, 1)
            .toFormatter(Locale.ROOT);

    /** Each value is followed by a tab or by the line's end. Its own tabs, line ends and backslashes are written as in C. */
    @Nullable
    Object[] cellsOf(byte[] line) {
        @Nullable Object[] cells = new Object[fields.size()];
        for (int field = 0, read = 0; field < cells.length; field++, read++) {
            boolean isNull = line[read] == '\\' && line[read + 1] == 'N';
            int start = read;
            int end = start;
            for (; line[read] != '\t' && line[read] != '\n'; read++) {
                byte next = line[read];
                if (next == '\\') {
                    int escape = ESCAPES.indexOf(line[++read]);
                    next = escape < 0 ? line[read] : (byte) ESCAPED.charAt(escape);
                }
                line[end++] = next;
            }
            if (!isNull && !unusedFields.get(field)) {
                cells[field] = cellOf(new String(line, start, end - start, StandardCharsets.UTF_8), fields.get(field));
            }
        }
        return cells;
    }

    private static Object cellOf(String text, ResultField field) {
        return switch (field.type()) {
            case Types.SMALLINT, Types.INTEGER, Types.BIGINT -> Long.valueOf(text);
            case Types.NUMERIC ->
                text.equals("NaN") || text.endsWith("Infinity") ? Double.valueOf(text) : new BigDecimal(text);
            case Types.REAL -> Float.valueOf(text);
            case Types.DOUBLE -> field.typeName().equals("money") ? text : Double.valueOf(text);
            case Types.BIT, Types.BOOLEAN -> field.typeName().equals("bit") ? text : text.equals("t");
            case Types.BINARY -> text.substring("\\x".length());
            case Types.DATE -> time(text, LocalDate.MIN, LocalDate.MAX, LocalDate::from);
            case Types.TIMESTAMP ->
                field.typeName().equals("timestamptz")
                        ? time(
                                text,
                                OffsetDateTime.MIN,
                                OffsetDateTime.MAX,
                                time -> OffsetDateTime.from(time).withOffsetSameInstant(ZoneOffset.UTC))
                        : time(text, LocalDateTime.MIN, LocalDateTime.MAX, LocalDateTime::from);
            default -> text;
        };
    }

    private static <T> T time(String text, T lowest, T highest, TemporalQuery<T> kind) {
        if (text.endsWith("infinity")) {
            return text.startsWith("-") ? lowest : highest;
        }
        TemporalAccessor usual = IsoTimes.read(text);
        return usual == null ? ANY_TIME.parse(text, kind) : usual.query(kind);
    }
}
