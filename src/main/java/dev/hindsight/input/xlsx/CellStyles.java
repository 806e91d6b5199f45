package dev.hindsight.input.xlsx;

import dev.hindsight.input.cell.Cells;
import dev.hindsight.input.cell.Cells.Numeral;
import dev.hindsight.input.cell.Cells.Unreadable;
import dev.hindsight.input.value.Numbers;
import dev.hindsight.input.xlsx.NumberFormat.Plain;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import javax.xml.stream.XMLStreamException;
import org.jspecify.annotations.Nullable;

/** A workbook stores dates, durations and many codes as numbers, and only a cell's format tells them apart. */
final class CellStyles {

    /** The year from which a workbook counts days. */
    enum Epoch {
        YEAR_1900,
        YEAR_1904
    }

    private static final int SHOWN_DIGITS = 15;
    private static final long LARGEST_CODE = 1L << 53;
    private static final int MAX_CUSTOM_FORMATS = 1 << 12;
    private static final int MAX_STYLES = 1 << 17;
    private static final int MAX_NUMBER_LENGTH = 40;
    private static final int LAST_DAY = 2_958_465;
    private static final long MILLIS_A_DAY = 86_400_000;

    private final List<NumberFormat> styles = new ArrayList<>();
    private final Epoch epoch;

    CellStyles(@Nullable WorkbookXml xml, Epoch epoch) throws XMLStreamException {
        this.epoch = epoch;
        if (xml == null) {
            return;
        }
        var custom = new HashMap<Integer, NumberFormat>();
        boolean ofCells = false;
        for (String name = xml.nextWithin("cellXfs"); name != null; name = xml.nextWithin("cellXfs")) {
            xml.renew();
            ofCells |= name.equals("cellXfs");
            if (name.equals("numFmt")) {
                custom.put(formatId(xml), NumberFormat.of(xml.attribute("formatCode")));
            } else if (ofCells && name.equals("xf")) {
                styles.add(custom.getOrDefault(formatId(xml), NumberFormat.builtIn(formatId(xml))));
            }
            if (custom.size() > MAX_CUSTOM_FORMATS || styles.size() > MAX_STYLES) {
                throw new XMLStreamException("More styles than a workbook can have");
            }
        }
    }

    /** The {@linkplain Cells cell} for a stored number in the given style. */
    Object cell(String stored, int style) {
        NumberFormat format = style < styles.size() ? styles.get(style) : Plain.QUANTITY;
        if (format == Plain.QUANTITY && Numbers.plainWhole(stored) != null) {
            return new Numeral(stored);
        }
        double number = Double.parseDouble(stored);
        if (!Double.isFinite(number) || stored.length() > MAX_NUMBER_LENGTH) {
            return new Unreadable(stored, "Not a number that a workbook can hold.");
        } else if (format instanceof Plain kind && kind != Plain.QUANTITY) {
            return time(stored, number, kind);
        }
        var numeral = new Numeral(Numbers.plainWhole(stored) != null ? stored : spelling(number));
        Long whole = Numbers.plainWhole(numeral.spelling());
        String shown = numeral.spelling();
        if (format instanceof CodeFormat code && whole != null && whole >= 0 && whole < LARGEST_CODE) {
            shown = code.show(whole);
        } else if (format instanceof DurationFormat duration && Math.abs(number) <= LAST_DAY) {
            shown = duration.show(Math.round(number * MILLIS_A_DAY));
        }
        return shown.equals(numeral.spelling()) ? numeral : new Cells.Formatted(numeral, shown);
    }

    /**
     * Excel shows 15 digits, which hides the noise of binary fractions: {@code =4.35*100} is stored as
     * 434.99999999999994. A longer whole number may be an identifier, and keeps the digits that tell it from others.
     */
    private static String spelling(double number) {
        var exact = new BigDecimal(number);
        for (int digits = SHOWN_DIGITS; ; digits++) {
            BigDecimal candidate = exact.round(new MathContext(digits));
            if (number != Math.rint(number) || candidate.doubleValue() == number) {
                return candidate.stripTrailingZeros().toPlainString();
            }
        }
    }

    /** Spreadsheets keep time to the millisecond; anything finer is the noise of a binary fraction. */
    private Object time(String stored, double days, Plain kind) {
        long millis = Math.round(days * MILLIS_A_DAY);
        if (millis >= 0 && millis < MILLIS_A_DAY && (kind == Plain.TIME || epoch == Epoch.YEAR_1900)) {
            return kind == Plain.TIME
                    ? LocalTime.ofNanoOfDay(millis * 1_000_000)
                    : new Unreadable(stored, "Formatted as a date, but before the workbook's first day.");
        }
        // Excel counts a 29 February 1900, day 60, which never was.
        if (days < 0 || days >= LAST_DAY + 1 || (epoch == Epoch.YEAR_1900 && (int) days == 60)) {
            return new Unreadable(stored, "Formatted as a date, but no day of the calendar. Enter it as text.");
        }
        LocalDate start =
                epoch == Epoch.YEAR_1904 ? LocalDate.of(1904, 1, 1) : LocalDate.of(1899, 12, days < 60 ? 31 : 30);
        LocalDateTime time = start.atStartOfDay().plus(millis, ChronoUnit.MILLIS);
        return kind == Plain.DATE && millis % MILLIS_A_DAY == 0 ? time.toLocalDate() : time;
    }

    private static int formatId(WorkbookXml xml) {
        String id = xml.attribute("numFmtId");
        return id.isEmpty() ? 0 : Integer.parseInt(id);
    }
}
