package dev.hindsight.input.xlsx;

import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.poi.ss.format.CellFormatPart;

/**
 * A format that makes a code of a whole number, by padding it with zeros or putting hyphens into it, as for postal
 * codes and telephone numbers.
 *
 * @param sections the first that applies to a number formats it
 */
record CodeFormat(List<CellFormatPart> sections) implements NumberFormat {

    private static final Pattern SECTION = Pattern.compile("(?:\"[^\"]*\"|\\\\.|[^;])+");
    private static final Pattern SPACING = Pattern.compile("(\"[^\"]*\"|\\\\.)|[_*].");
    private static final Pattern QUOTED_HYPHEN = Pattern.compile("\\\\-|\"-\"");
    private static final Pattern WHOLE_DIGITS = Pattern.compile("[0#\\-() +:]+");
    private static final Pattern PADS_OR_HYPHENATES = Pattern.compile("0.*[0#]|[0#]-[0#]");

    /** Any other format of digits is a quantity, whose separators and units are no part of its value. */
    static NumberFormat of(String code) {
        List<String> sections = SECTION.matcher(SPACING.matcher(code).replaceAll("$1"))
                .results()
                .map(MatchResult::group)
                .toList();
        if (sections.isEmpty() || !makesACode(sections.get(0))) {
            return Plain.QUANTITY;
        }
        try {
            return new CodeFormat(sections.stream()
                    .filter(CodeFormat::makesACode)
                    .map(section -> new CellFormatPart(Locale.ROOT, section))
                    .toList());
        } catch (IllegalArgumentException noFormatOfExcels) {
            return Plain.QUANTITY;
        }
    }

    String show(long number) {
        return sections.stream()
                .filter(section -> section.applies(number))
                .findFirst()
                .map(section -> section.apply(number).text.strip())
                .orElse(Long.toString(number));
    }

    private static boolean makesACode(String section) {
        String symbols =
                LITERAL.matcher(QUOTED_HYPHEN.matcher(section).replaceAll("-")).replaceAll("");
        return WHOLE_DIGITS.matcher(symbols).matches()
                && PADS_OR_HYPHENATES.matcher(symbols).find();
    }
}
