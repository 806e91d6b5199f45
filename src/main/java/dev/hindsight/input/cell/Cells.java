package dev.hindsight.input.cell;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * What a format's reader puts in a cell, before any column's type is applied: null, a {@link String}, a
 * {@link Boolean}, a {@link Number}, a {@code java.time} value, {@link #OMITTED}, or one of the records here.
 */
public final class Cells {

    /** Stands for a value that the row has no field for, or whose field is among the row's errors. */
    public static final Object OMITTED = new Object();

    /** Stands for an omitted value in a file of rejected rows, where an empty cell would be read as null. */
    public static final String OMITTED_TEXT = "__hindsight_not_given";

    private Cells() {}

    /** A number in the notation of JSON or XML, whose spelling a text column keeps. */
    public record Numeral(String spelling) {}

    /** A spreadsheet's number that shows as a code or a duration. A text column takes what it shows. */
    public record Formatted(Numeral number, String shown) {}

    /** A JSON object or array. */
    public record Nested(String json) {}

    /** A cell that fits no type, such as a spreadsheet's {@code #DIV/0!}. */
    public record Unreadable(String shown, String reason) {}

    /** The cell as its author would recognise it. */
    public static @Nullable String shown(@Nullable Object cell) {
        if (cell == null || cell == Cells.OMITTED) {
            return null;
        } else if (cell instanceof Numeral numeral) {
            return numeral.spelling();
        } else if (cell instanceof Formatted formatted) {
            return formatted.shown();
        } else if (cell instanceof Nested nested) {
            return nested.json();
        } else if (cell instanceof Unreadable unreadable) {
            return unreadable.shown();
        } else if (cell instanceof BigDecimal number && Math.abs((long) number.scale()) < 100) {
            return number.toPlainString();
        }
        return cell.toString();
    }

    /** Unlike {@link String#strip}, this takes no-break spaces too, and leaves control characters to be refused. */
    public static String strip(String text) {
        int from = 0;
        int to = text.length();
        while (from < to && isSpace(text.charAt(from))) {
            from++;
        }
        while (from < to && isSpace(text.charAt(to - 1))) {
            to--;
        }
        return text.substring(from, to);
    }

    public static boolean isSpace(char c) {
        return c <= ' ' ? c == ' ' || c == '\t' : c >= 0xA0 && Character.isSpaceChar(c);
    }

    /** Replaces the typographic and full-width forms that turn up in numbers and dates by their ASCII ones. */
    public static String ascii(String text) {
        char[] chars = text.toCharArray();
        for (int i = 0; i < chars.length; i++) {
            char c = chars[i];
            if (c >= '！' && c <= '～') {
                chars[i] = (char) (c - '！' + '!');
            } else if (c == '−' || (c >= '‐' && c <= '–')) {
                chars[i] = '-';
            } else if (c == '’') {
                chars[i] = '\'';
            } else if (isSpace(c)) {
                chars[i] = ' ';
            }
        }
        return new String(chars);
    }
}
