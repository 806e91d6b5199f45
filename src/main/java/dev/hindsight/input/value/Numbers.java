package dev.hindsight.input.value;

import dev.hindsight.input.cell.Cells;
import dev.hindsight.input.spec.DecimalMark;
import dev.hindsight.platform.Limits;
import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The spellings of numbers. */
public final class Numbers {

    private static final int DIGITS_IN_A_LONG = 18;
    private static final Pattern GAPS = Pattern.compile("\\D");

    private final int maxDigits;
    private final int maxExponent;

    public Numbers(Limits limits) {
        this.maxDigits = limits.digits();
        this.maxExponent = limits.exponent();
    }

    /** The value of a short run of digits with perhaps a minus, or null for any other text. */
    public static @Nullable Long plainWhole(String text) {
        int length = text.length();
        int start = length > 0 && text.charAt(0) == '-' ? 1 : 0;
        if (length == start || length - start > DIGITS_IN_A_LONG) {
            return null;
        }
        long value = 0;
        for (int i = start; i < length; i++) {
            int digit = text.charAt(i) - '0';
            if (digit < 0 || digit > 9) {
                return null;
            }
            value = value * 10 + digit;
        }
        return start == 0 ? value : -value;
    }

    /** Whether its digits end as those of {@code 1.234} or {@code 123,456} do. No other number has two meanings. */
    static boolean mayHaveOneGroup(String text) {
        int end = text.length();
        while (end > 0 && !Character.isDigit(text.charAt(end - 1))) {
            end--;
        }
        int separator = startOfDigits(text, end) - 1;
        if (separator < 1 || end - separator != 4) {
            return false;
        }
        int start = startOfDigits(text, separator);
        return separator - start <= 3 && text.charAt(start) != '0';
    }

    private static int startOfDigits(String text, int end) {
        int start = end;
        while (start > 0 && Character.isDigit(text.charAt(start - 1))) {
            start--;
        }
        return start;
    }

    /** The canonical value of the text, or null if it is no number where fractions are marked this way. */
    public @Nullable BigDecimal read(String text, DecimalMark mark) {
        BigDecimal plain = plain(text, mark.symbol());
        return plain != null ? bounded(plain) : signed(Cells.ascii(text), mark);
    }

    /** The canonical value of a number in the notation of programs. */
    public BigDecimal exact(String spelling) {
        BigDecimal plain = plain(spelling, '.');
        if (plain != null) {
            return bounded(plain);
        }
        // Parsing takes quadratic time, so length is checked first.
        if (spelling.length() > (long) maxDigits + maxExponent + 20) {
            throw tooLarge();
        }
        try {
            return canonical(new BigDecimal(spelling));
        } catch (NumberFormatException e) {
            throw tooLarge();
        }
    }

    BigDecimal canonical(BigDecimal number) {
        try {
            return bounded(number.stripTrailingZeros());
        } catch (ArithmeticException e) {
            throw tooLarge();
        }
    }

    static Long whole(BigDecimal canonical) {
        if (canonical.scale() > 0) {
            throw new UnfitValue("Not a whole number. Declare the column as decimal if it holds fractions.");
        }
        try {
            return canonical.longValueExact();
        } catch (ArithmeticException e) {
            throw new UnfitValue("Too large for a 64-bit integer. Declare the column as decimal or text.");
        }
    }

    /** Reads a short number with no groups, or gives null. It is the usual kind, and far quicker to read than by a pattern. */
    private static @Nullable BigDecimal plain(String text, char mark) {
        int length = text.length();
        int start = length > 0 && text.charAt(0) == '-' ? 1 : 0;
        if (length == start || length - start > DIGITS_IN_A_LONG) {
            return null;
        }
        long unscaled = 0;
        int scale = 0;
        for (int i = start; i < length; i++) {
            char c = text.charAt(i);
            if (c >= '0' && c <= '9') {
                unscaled = unscaled * 10 + (c - '0');
            } else if (c == mark && scale == 0 && i < length - 1) {
                scale = length - 1 - i;
            } else {
                return null;
            }
        }
        if (unscaled == 0) {
            return BigDecimal.ZERO;
        }
        for (; unscaled % 10 == 0; unscaled /= 10) {
            scale--;
        }
        return BigDecimal.valueOf(start == 0 ? unscaled : -unscaled, scale);
    }

    /** Accountants put a negative number in brackets, and SAP puts its minus last. */
    private @Nullable BigDecimal signed(String text, DecimalMark mark) {
        if (text.startsWith("(") && text.endsWith(")")) {
            return unsigned("-", text.substring(1, text.length() - 1), mark);
        } else if (text.startsWith("-") || text.startsWith("+")) {
            return unsigned(text.substring(0, 1), text.substring(1), mark);
        } else if (text.endsWith("-")) {
            return unsigned("-", text.substring(0, text.length() - 1), mark);
        }
        return unsigned("", text, mark);
    }

    private @Nullable BigDecimal unsigned(String sign, String text, DecimalMark mark) {
        Matcher parts = mark.unsignedNumber(text);
        if (!parts.matches()) {
            return null;
        }
        String whole = GAPS.matcher(parts.group("whole")).replaceAll("");
        String fraction = parts.group("fraction");
        String exponent = parts.group("exponent");
        if (exponent != null && whole.length() < parts.group("whole").length()) {
            return null;
        }
        return exact(sign + whole + (fraction == null ? "" : "." + fraction) + (exponent == null ? "" : exponent));
    }

    private BigDecimal bounded(BigDecimal number) {
        long exponent = (long) number.precision() - number.scale() - 1;
        if (number.precision() > maxDigits || Math.abs(exponent) > maxExponent) {
            throw tooLarge();
        }
        return number;
    }

    private UnfitValue tooLarge() {
        return new UnfitValue("Past the limit for a number, of %d digits and an exponent of %d either way."
                .formatted(maxDigits, maxExponent));
    }
}
