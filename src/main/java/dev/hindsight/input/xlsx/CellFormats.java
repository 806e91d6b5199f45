package dev.hindsight.input.xlsx;

import dev.hindsight.input.value.Cells;
import dev.hindsight.input.value.Cells.Numeral;
import dev.hindsight.input.value.Cells.Unreadable;
import dev.hindsight.input.value.Numbers;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import javax.xml.stream.XMLStreamException;
import org.jspecify.annotations.Nullable;

/** A workbook stores dates as numbers, and only a cell's format tells them apart. */
final class CellFormats {

    /** The year from which a workbook counts days. */
    enum Epoch {
        YEAR_1900,
        YEAR_1904
    }

    private enum Kind {
        NUMBER,
        DATE,
        DATE_AND_TIME,
        TIME
    }

    /** A format such as {@code 00000} pads to its digits, as for postal codes. */
    private record Format(Kind kind, int digits) {}

    private static final Format GENERAL = new Format(Kind.NUMBER, 0);
    private static final int MAX_STYLES = 1 << 17;
    private static final int MAX_NUMBER_LENGTH = 40;
    private static final int LAST_DAY = 2_958_465;
    private static final long MILLIS_A_DAY = 86_400_000;
    private static final Pattern LITERALS = Pattern.compile("\"[^\"]*\"|\\[[^]]*]|[\\\\_*].|general|am/pm");
    private static final Pattern ELAPSED = Pattern.compile("\\[(h+|m+|s+)]");

    private final List<Format> styles = new ArrayList<>();
    private final Epoch epoch;

    CellFormats(@Nullable WorkbookXml xml, Epoch epoch) throws XMLStreamException {
        this.epoch = epoch;
        if (xml == null) {
            return;
        }
        var custom = new HashMap<Integer, Format>();
        boolean ofCells = false;
        for (String name = xml.nextWithin("cellXfs"); name != null; name = xml.nextWithin("cellXfs")) {
            xml.renew();
            ofCells |= name.equals("cellXfs");
            if (name.equals("numFmt")) {
                custom.put(formatId(xml), custom(xml.attribute("formatCode")));
            } else if (ofCells && name.equals("xf")) {
                styles.add(custom.getOrDefault(formatId(xml), builtIn(formatId(xml))));
            }
            if (custom.size() + styles.size() > MAX_STYLES) {
                throw new XMLStreamException("More styles than a workbook can have");
            }
        }
    }

    /** The {@linkplain Cells cell} for a stored number in the given style. */
    Object cell(String stored, int style) {
        Format format = style < styles.size() ? styles.get(style) : GENERAL;
        if (format.kind() == Kind.NUMBER && Numbers.plainWhole(stored) != null) {
            int padding = stored.startsWith("-") ? 0 : Math.max(format.digits() - stored.length(), 0);
            return new Numeral("0".repeat(padding) + stored);
        }
        double number = Double.parseDouble(stored);
        if (!Double.isFinite(number) || stored.length() > MAX_NUMBER_LENGTH) {
            return new Unreadable(stored, "Not a number that a workbook can hold.");
        }
        return format.kind() == Kind.NUMBER ? new Numeral(shortest(number)) : time(stored, number, format.kind());
    }

    /** A typed 5.17 is stored as 5.1699999999999999. The fewest digits that give the same double undo that. */
    private static String shortest(double number) {
        var exact = new BigDecimal(number);
        for (int digits = 15; ; digits++) {
            BigDecimal candidate = exact.round(new MathContext(digits));
            if (candidate.doubleValue() == number) {
                return candidate.stripTrailingZeros().toPlainString();
            }
        }
    }

    /** Spreadsheets keep time to the millisecond; anything finer is the noise of a binary fraction. */
    private Object time(String stored, double days, Kind kind) {
        long millis = Math.round(days * MILLIS_A_DAY);
        if (millis >= 0 && millis < MILLIS_A_DAY && (kind == Kind.TIME || epoch == Epoch.YEAR_1900)) {
            return kind == Kind.TIME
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
        return kind == Kind.DATE && millis % MILLIS_A_DAY == 0 ? time.toLocalDate() : time;
    }

    private static int formatId(WorkbookXml xml) {
        String id = xml.attribute("numFmtId");
        return id.isEmpty() ? 0 : Integer.parseInt(id);
    }

    /** Those from 27 on are East Asian and Thai. */
    private static Format builtIn(int id) {
        return switch (id) {
            case 14, 15, 16, 17, 27, 28, 29, 30, 31, 36, 50, 51, 54, 57, 58, 71, 72, 73, 74, 81 ->
                new Format(Kind.DATE, 0);
            case 22, 77 -> new Format(Kind.DATE_AND_TIME, 0);
            case 18, 19, 20, 21, 32, 33, 34, 35, 45, 47, 52, 53, 55, 56, 75, 76 -> new Format(Kind.TIME, 0);
            default -> GENERAL;
        };
    }

    private static Format custom(String code) {
        if (code.length() > 255) {
            return GENERAL;
        }
        String lower = code.toLowerCase(Locale.ROOT);
        if (ELAPSED.matcher(lower).find()) {
            return GENERAL;
        }
        String symbols = LITERALS.matcher(lower).replaceAll("");
        boolean time = symbols.contains("h") || symbols.contains("s");
        if (symbols.contains("y") || symbols.contains("d") || (!time && symbols.contains("m"))) {
            return new Format(time ? Kind.DATE_AND_TIME : Kind.DATE, 0);
        }
        return time ? new Format(Kind.TIME, 0) : new Format(Kind.NUMBER, code.matches("0+") ? code.length() : 0);
    }
}
