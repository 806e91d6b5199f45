package dev.hindsight.input.spec;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What stands between a number's whole part and its fraction. */
public enum DecimalMark {
    POINT('.', ','),
    COMMA(',', '.');

    private final char symbol;
    private final Pattern unsigned;

    DecimalMark(char symbol, char grouping) {
        this.symbol = symbol;
        String thousands = "[1-9]\\d{0,2}(?<gap>[" + grouping + " '])\\d{3}(?:\\k<gap>\\d{3}){0,40}";
        String lakhs = "[1-9]\\d?(?:[" + grouping + "]\\d{2}){1,9}[" + grouping + "]\\d{3}";
        String grouped = grouping == ',' ? thousands + "|" + lakhs : thousands;
        this.unsigned = Pattern.compile("(?=[" + symbol + "]?\\d)(?<whole>" + grouped + "|\\d*+)(?:[" + symbol
                + "](?<fraction>\\d*+))?(?<exponent>[eE][-+]?\\d++)?");
    }

    public char symbol() {
        return symbol;
    }

    /** Matches a number with this mark and no sign, in the groups {@code whole}, {@code fraction} and {@code exponent}. */
    public Matcher unsignedNumber(String text) {
        return unsigned.matcher(text);
    }
}
