package dev.hindsight.input.xlsx;

import dev.hindsight.input.xlsx.NumberFormat.Plain;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A format that makes a code of a whole number, by padding it with zeros or putting hyphens into it, as for postal
 * codes and telephone numbers.
 *
 * @param sections the parts of the format between semicolons. The first that applies to a number formats it.
 */
record CodeFormat(List<Section> sections) implements NumberFormat {

    private static final Pattern SECTION = Pattern.compile("(?:\"[^\"]*\"|\\\\.|[^;])+");
    private static final Pattern SPACING = Pattern.compile("(\"[^\"]*\"|\\\\.)|[_*].");
    private static final Pattern QUOTED_HYPHEN = Pattern.compile("\\\\-|\"-\"");
    private static final Pattern WHOLE_DIGITS = Pattern.compile("[0#\\-() +:]+");
    private static final Pattern PADS_OR_HYPHENATES = Pattern.compile("0.*[0#]|[0#]-[0#]");
    private static final Pattern OTHER_NUMERALS = Pattern.compile("(?i)\\[(?:DB|Nat)Num");
    private static final Pattern SYMBOL = Pattern.compile(LITERAL.pattern() + "|.", Pattern.DOTALL);
    private static final Pattern CONDITION = Pattern.compile("\\[([<>=]+) *(-?\\d+(?:\\.\\d*)?) *]");

    /** @param symbols each is a place for a digit, which is {@code 0} or {@code #}, or a literal as the format has it */
    private record Section(LongPredicate applies, List<String> symbols) {}

    /** A format of digits that neither pads nor hyphenates is a quantity, whose separators and units are no part of its value. */
    static NumberFormat of(String code) {
        List<String> sections = matches(SECTION, SPACING.matcher(code).replaceAll("$1"));
        if (sections.isEmpty() || !makesACode(sections.get(0))) {
            return Plain.QUANTITY;
        }
        return new CodeFormat(sections.stream()
                .filter(CodeFormat::makesACode)
                .map(section -> matches(SYMBOL, section))
                .map(symbols -> new Section(condition(symbols), symbols))
                .toList());
    }

    String show(long number) {
        for (Section section : sections) {
            if (section.applies().test(number)) {
                return filled(section.symbols(), number);
            }
        }
        return Long.toString(number);
    }

    /** Digits fill their places from the right, and the leftmost place takes all that are left. Each spare 0 pads. */
    private static String filled(List<String> symbols, long number) {
        var shown = new StringBuilder();
        long places = symbols.stream().filter(CodeFormat::isPlace).count();
        String rest = Long.toString(number);
        for (int i = symbols.size() - 1; i >= 0; i--) {
            String symbol = symbols.get(i);
            if (!isPlace(symbol)) {
                shown.insert(0, literal(symbol));
            } else if (rest.isEmpty()) {
                shown.insert(0, symbol.replace("#", ""));
            } else {
                int left = --places == 0 ? 0 : rest.length() - 1;
                shown.insert(0, rest.substring(left));
                rest = rest.substring(0, left);
            }
        }
        return shown.toString().strip();
    }

    private static boolean isPlace(String symbol) {
        return symbol.equals("0") || symbol.equals("#");
    }

    /** Brackets hold a colour, a locale or a condition, and show nothing but the currency in one such as {@code [$€-407]}. */
    private static String literal(String symbol) {
        return switch (symbol.charAt(0)) {
            case '"' -> symbol.replace("\"", "");
            case '\\' -> symbol.substring(1);
            case '[' -> symbol.startsWith("[$") ? symbol.substring(2).replaceFirst("[-\\]].*", "") : "";
            default -> symbol;
        };
    }

    private static LongPredicate condition(List<String> symbols) {
        for (String symbol : symbols) {
            Matcher condition = CONDITION.matcher(symbol);
            if (condition.matches()) {
                String operator = condition.group(1);
                double bound = Double.parseDouble(condition.group(2));
                return number -> operator.contains(number < bound ? "<" : number > bound ? ">" : "=");
            }
        }
        return number -> true;
    }

    private static boolean makesACode(String section) {
        String symbols =
                LITERAL.matcher(QUOTED_HYPHEN.matcher(section).replaceAll("-")).replaceAll("");
        return !OTHER_NUMERALS.matcher(section).find()
                && WHOLE_DIGITS.matcher(symbols).matches()
                && PADS_OR_HYPHENATES.matcher(symbols).find();
    }

    private static List<String> matches(Pattern pattern, String text) {
        return pattern.matcher(text).results().map(MatchResult::group).toList();
    }
}
