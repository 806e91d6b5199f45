package dev.hindsight.input.xlsx;

import java.math.BigDecimal;
import java.util.regex.Pattern;

/**
 * A format of elapsed time, such as {@code [h]:mm}. Minutes and seconds that it hides are shown unless they are zero,
 * since they would be lost.
 *
 * @param first the unit that is not carried into a larger one, as an index of {@link #UNITS}
 * @param digits the length to which the first unit is padded
 * @param last the smallest unit that always shows
 */
record DurationFormat(int first, int digits, int last) implements NumberFormat {

    static final Pattern LEADING_UNIT = Pattern.compile("\\[(h+|m+|s+)]");

    private static final String UNITS = "hms";
    private static final long[] MILLIS = {3_600_000, 60_000, 1000};

    static DurationFormat of(String leadingUnit, String otherSymbols) {
        int first = UNITS.indexOf(leadingUnit.charAt(0));
        int last = otherSymbols.contains("s") ? 2 : otherSymbols.contains("m") ? 1 : 0;
        return new DurationFormat(first, leadingUnit.length(), Math.max(first, last));
    }

    String show(long millis) {
        var shown = new StringBuilder(millis < 0 ? "-" : "");
        long rest = Math.abs(millis);
        for (int unit = first; unit < MILLIS.length && (unit <= last || rest > 0); unit++) {
            String count = Long.toString(rest / MILLIS[unit]);
            shown.append(unit == first ? "" : ":")
                    .append("0".repeat(Math.max((unit == first ? digits : 2) - count.length(), 0)))
                    .append(count);
            rest %= MILLIS[unit];
        }
        String fraction = BigDecimal.valueOf(rest, 3).stripTrailingZeros().toPlainString();
        return shown + fraction.substring(1);
    }
}
