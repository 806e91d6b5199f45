package dev.hindsight.input.xlsx;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a cell's format says that its number is. */
sealed interface NumberFormat permits NumberFormat.Plain, CodeFormat, DurationFormat {

    /** Excel allows no longer format. */
    int MAX_LENGTH = 255;

    /** The parts of a format that show as they are, or that set a colour, a locale or a condition. */
    Pattern LITERAL = Pattern.compile("\"[^\"]*\"|\\[[^]]*]|[\\\\_*].|general|am/pm", Pattern.CASE_INSENSITIVE);

    /** Formats whose look does not matter. */
    enum Plain implements NumberFormat {
        QUANTITY,
        DATE,
        DATE_AND_TIME,
        TIME
    }

    /** The formats that a workbook names only by an id. The dates and times from 27 on are East Asian and Thai. */
    static NumberFormat builtIn(int id) {
        return switch (id) {
            case 14, 15, 16, 17, 27, 28, 29, 30, 31, 36, 50, 51, 54, 57, 58, 71, 72, 73, 74, 81 -> Plain.DATE;
            case 22, 77 -> Plain.DATE_AND_TIME;
            case 18, 19, 20, 21, 32, 33, 34, 35, 45, 47, 52, 53, 55, 56, 75, 76 -> Plain.TIME;
            case 46, 79 -> of("[h]:mm:ss");
            default -> Plain.QUANTITY;
        };
    }

    static NumberFormat of(String code) {
        if (code.length() > MAX_LENGTH) {
            return Plain.QUANTITY;
        }
        String lower = code.toLowerCase(Locale.ROOT);
        String symbols = LITERAL.matcher(lower).replaceAll("");
        Matcher elapsed = DurationFormat.LEADING_UNIT.matcher(lower);
        if (elapsed.find()) {
            return DurationFormat.of(elapsed.group(1), symbols);
        }
        boolean time = symbols.contains("h") || symbols.contains("s");
        if (symbols.contains("y") || symbols.contains("d") || (!time && symbols.contains("m"))) {
            return time ? Plain.DATE_AND_TIME : Plain.DATE;
        }
        return time ? Plain.TIME : CodeFormat.of(code);
    }
}
