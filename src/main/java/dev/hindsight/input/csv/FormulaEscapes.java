package dev.hindsight.input.csv;

import java.util.regex.Pattern;

/** The leading {@code '} that keeps a spreadsheet from running exported text, and that a load takes off again. */
public final class FormulaEscapes {

    /** Ends the reason of a rejected row that is not escaped, and looks as if it were. It outlasts any editor. */
    public static final String NOT_ESCAPED = " (Its apostrophes are its own.)";

    private static final String FORMULA_STARTS = "=+-@\t\r\n";
    private static final Pattern NUMBER_OR_TELEPHONE =
            Pattern.compile("[+-]?(\\d++(\\.\\d*+)?|\\.\\d++)([eE][+-]?\\d++)?|\\+[ ().-]*+\\d[\\d ().-]*+");

    private FormulaEscapes() {}

    /** Text that looks escaped already gets another {@code '}, so that {@link #remove} gives it back as it was. */
    public static String add(String text) {
        return needsEscape(text) ? "'" + text : text;
    }

    static String remove(String cell) {
        return looksEscaped(cell) ? cell.substring(1) : cell;
    }

    public static boolean looksEscaped(String text) {
        return text.startsWith("'") && needsEscape(text);
    }

    private static boolean needsEscape(String text) {
        int start = 0;
        while (text.startsWith("'", start)) {
            start++;
        }
        String bare = text.substring(start);
        return (startsFormula(bare) || startsFormula(bare.stripLeading()))
                && !NUMBER_OR_TELEPHONE.matcher(bare).matches();
    }

    private static boolean startsFormula(String text) {
        return !text.isEmpty() && FORMULA_STARTS.indexOf(text.charAt(0)) >= 0;
    }
}
