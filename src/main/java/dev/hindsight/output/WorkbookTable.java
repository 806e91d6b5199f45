package dev.hindsight.output;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.model.value.Values;
import dev.hindsight.platform.TemporaryFile;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.regex.Pattern;
import java.util.zip.Deflater;
import org.dhatim.fastexcel.RichText;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.jspecify.annotations.Nullable;

/**
 * A table as an Excel workbook of one sheet. A value that Excel would change is written as text. The workbook waits on
 * disk until it is whole, so that a table which does not fit can still be refused.
 */
public final class WorkbookTable implements TableFile {

    /** A sheet holds this many rows below its header. */
    public static final int MAX_ROWS = Worksheet.MAX_ROWS - 1;

    private static final int MAX_CELL_CHARACTERS = 32_767;
    private static final int MAX_DIGITS = 15;
    private static final int MAX_EXPONENT = 300;
    private static final int FLUSH_BYTES = 256 * 1024;
    private static final int WIDTH_OF_A_TIME = 23;
    private static final String OTHER_FORMATS = " Ask for format=csv or format=parquet";

    /** Excel takes 1900 for a leap year, and has no dates before it. */
    private static final LocalDate FIRST_DAY = LocalDate.of(1900, 3, 1);

    private static final int LAST_YEAR = 9999;

    /** Matches a character that XML cannot hold, or an underscore that Excel would take for the start of an escape. */
    private static final Pattern NEEDS_ESCAPE =
            Pattern.compile("[\\x00-\\x08\\x0B-\\x1F\\uFFFE\\uFFFF]|_(?=x\\p{XDigit}{4})");

    private final TemporaryFile spool = new TemporaryFile();
    private final OutputStream zipped = new BufferedOutputStream(spool.appender(), FLUSH_BYTES);
    private final List<TableColumn> columns;
    private final ZoneId zone;
    private final Workbook workbook;
    private final Worksheet sheet;
    private int row;
    private long size;
    private long flushedSize;

    /** Excel's times have no zone. They are shown in this one, in which a load reads them too. */
    public WorkbookTable(List<TableColumn> columns, ZoneId zone) {
        this.columns = columns;
        this.zone = zone;
        workbook = new Workbook(zipped, "Hindsight", null);
        workbook.setCompressionLevel(Deflater.BEST_SPEED);
        sheet = workbook.newWorksheet("Sheet1");
        sheet.freezePane(0, 1);
        for (int column = 0; column < columns.size(); column++) {
            // In a narrow column Excel shows a date as ####.
            sheet.width(column, WIDTH_OF_A_TIME);
            sheet.inlineString(0, column, escaped(columns.get(column).name()));
            sheet.style(0, column).bold().set();
        }
    }

    public static Problem tooManyRows() {
        return ErrorCode.LIMIT_EXCEEDED.problem("The list has more than the " + MAX_ROWS
                + " rows that an Excel sheet holds." + OTHER_FORMATS + ", or for fewer rows.");
    }

    @Override
    public void add(List<? extends @Nullable Object> values) {
        if (++row > MAX_ROWS) {
            throw tooManyRows();
        }
        for (int column = 0; column < values.size(); column++) {
            Object value = values.get(column);
            size += Values.weightOf(value);
            if (value != null && !putTyped(column, value)) {
                putText(
                        column,
                        value instanceof Instant time
                                ? DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(time.atZone(zone))
                                : ColumnType.text(value));
            }
        }
        if (size - flushedSize > FLUSH_BYTES) {
            flushedSize = size;
            try {
                sheet.flush();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    @Override
    public long size() {
        return size;
    }

    @Override
    public void sendReady(OutputStream out) {}

    @Override
    public void sendRest(OutputStream out) throws IOException {
        workbook.finish();
        zipped.flush();
        spool.stream().transferTo(out);
    }

    @Override
    public void close() {
        spool.close();
    }

    /** Writes the value as a number, a date or a boolean. Gives false if Excel has no type that holds it exactly. */
    private boolean putTyped(int column, Object value) {
        if (value instanceof Boolean flag) {
            sheet.value(row, column, flag);
        } else if (value instanceof Number number && isExact(number)) {
            sheet.value(row, column, number);
            if (!(number instanceof BigDecimal)) {
                // The general format shows twelve digits and more with an exponent.
                sheet.style(row, column).format("0").set();
            }
        } else if (value instanceof LocalDate date && isExact(date)) {
            sheet.value(row, column, date);
            sheet.style(row, column).format("yyyy-mm-dd").set();
        } else if (value instanceof Instant time && isExact(time)) {
            sheet.value(row, column, LocalDateTime.ofInstant(time, zone));
            sheet.style(row, column)
                    .format(
                            time.truncatedTo(ChronoUnit.SECONDS).equals(time)
                                    ? "yyyy-mm-dd hh:mm:ss"
                                    : "yyyy-mm-dd hh:mm:ss.000")
                    .set();
        } else {
            return false;
        }
        return true;
    }

    private void putText(int column, String text) {
        if (text.length() > MAX_CELL_CHARACTERS) {
            throw ErrorCode.LIMIT_EXCEEDED.problem("In row " + row + ", "
                    + Excerpt.quoted(columns.get(column).name()) + " has more than the " + MAX_CELL_CHARACTERS
                    + " characters that an Excel cell holds." + OTHER_FORMATS + ".");
        }
        if (text.equals(text.strip())) {
            sheet.inlineString(row, column, escaped(text));
        } else {
            // The library tells Excel to keep the spaces around text only if it is rich text.
            sheet.inlineString(
                    row, column, RichText.builder().run(escaped(text)).end().build());
        }
    }

    private static boolean isExact(Number number) {
        BigDecimal decimal = number instanceof BigDecimal given ? given : BigDecimal.valueOf(number.longValue());
        return decimal.precision() - Math.min(decimal.scale(), 0) <= MAX_DIGITS && decimal.scale() < MAX_EXPONENT;
    }

    private static boolean isExact(LocalDate date) {
        return !date.isBefore(FIRST_DAY) && date.getYear() <= LAST_YEAR;
    }

    /** Excel keeps milliseconds, and could not tell apart the hour that comes twice when clocks go back. */
    private boolean isExact(Instant time) {
        LocalDateTime shown = LocalDateTime.ofInstant(time, zone);
        return isExact(shown.toLocalDate())
                && time.truncatedTo(ChronoUnit.MILLIS).equals(time)
                && zone.getRules().getValidOffsets(shown).size() == 1;
    }

    private static String escaped(String text) {
        return NEEDS_ESCAPE
                .matcher(text)
                .replaceAll(found -> "_x%04X_".formatted((int) found.group().charAt(0)));
    }
}
