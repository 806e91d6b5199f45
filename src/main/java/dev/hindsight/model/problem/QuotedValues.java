package dev.hindsight.model.problem;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Tells the values that a message quotes from its reason. It goes by the text, since other databases write some of the
 * messages. A quote counts as a value unless the word before it says that it is a name.
 */
public final class QuotedValues {

    private static final String QUOTE = "(?<![\\pL\\pN])(?:" + between('\'') + "|" + between('"') + "|«.*»|».*«)";

    private static final String BEFORE_A_NAME = "(?i:\\b(?:relation|table|column|field|name|schema|database|constraint"
            + "|function|type|role|user|sheet|for key|key's|matches|both|make|with|as in)) ";

    /** SQL Server puts a key in brackets. The path to a document's rows may be a member's name. */
    private static final String UNQUOTED_VALUE = "(?<=value is )\\(.*\\)|(?<=send rowsAt=).*(?=\\.)";

    private static final Pattern NAMES_OR_VALUE = Pattern.compile(
            "(?<names>%1$s%2$s(?:(?:, | and )%2$s)*+|'Content-[^']*')|%2$s|%3$s"
                    .formatted(BEFORE_A_NAME, QUOTE, UNQUOTED_VALUE),
            Pattern.DOTALL);

    private QuotedValues() {}

    /** The message with an ellipsis in place of each value. */
    public static String removeFrom(String message) {
        Matcher found = NAMES_OR_VALUE.matcher(message);
        return found.replaceAll(any -> found.group("names") == null ? "…" : "$0");
    }

    /**
     * A value may hold the mark itself. If a quote opens inside it, it runs to the message's last closing mark. And as in
     * {@code 'James' Bar'}, a mark does not end it if another closing one follows before the next quote opens. A quote
     * that was cut off runs to the end.
     */
    private static String between(char mark) {
        String opening = "(?<![\\pL\\pN])" + mark + "[\\pL\\pN]";
        String closing = mark + "(?![\\pL\\pN])";
        String unmarked = "[^" + mark + "]*+";
        String laterClosing = "%1$s(?:(?<=\\S)%2$s[\\pL\\pN]%1$s)*+(?<=\\S)%3$s".formatted(unmarked, mark, closing);
        return mark + "(?:" + unmarked + opening + ".*" + closing + "|.*?" + closing + "(?!" + laterClosing + ")|.*)";
    }
}
