package dev.hindsight.load.row;

import dev.hindsight.input.rows.InputRow;
import dev.hindsight.model.definition.KeyCodec;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.value.Sequence;
import java.math.BigInteger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a row's sequence from the text of its fields. */
final class RowSequences {

    private static final Pattern DECIMAL = Pattern.compile("([+-]?\\d+)(?:\\.0*)?");
    /** With a decimal comma, 1.000 is a thousand. */
    private static final Pattern ONE_OR_A_THOUSAND = Pattern.compile("[+-]?[1-9]\\d{0,2}\\.000");

    private static final Pattern HEXADECIMAL = Pattern.compile("0[xX](\\p{XDigit}+)");
    private static final Pattern LOG_SEQUENCE_NUMBER = Pattern.compile("(\\p{XDigit}{1,8})/(\\p{XDigit}{1,8})");
    private static final Pattern READ_AT = Pattern.compile("(.+)@(-?\\d{1,18})");

    /** The limit on all of a sequence's fields together, which keeps it small enough for an index. */
    private static final int MAX_CHARACTERS = 1000;

    private RowSequences() {}

    static @Nullable Sequence of(InputRow row, LoadFields fields, List<RowFault> faults) {
        List<Integer> sources = fields.sequence(row);
        if (sources.isEmpty() || sources.stream().map(row::value).allMatch(KeyCodec::isBlank)) {
            return null;
        }
        List<BigInteger> parts = new ArrayList<>();
        Instant readTime = null;
        int characters = 0;
        for (int field : sources) {
            String text = Objects.toString(row.value(field), "").strip();
            characters += text.length();
            if (characters > MAX_CHARACTERS) {
                return fault(
                        row,
                        fields.nameOf(field),
                        text,
                        "A sequence may have up to " + MAX_CHARACTERS + " characters.",
                        faults);
            }
            if (text.indexOf('@') > 0) {
                Matcher timed = READ_AT.matcher(text);
                if (timed.matches()) {
                    text = timed.group(1);
                    readTime = Instant.ofEpochMilli(Long.parseLong(timed.group(2)));
                }
            }
            for (String part : text.split(":", -1)) {
                BigInteger number = parse(part);
                if (number == null) {
                    return fault(
                            row,
                            fields.nameOf(field),
                            text,
                            "Each part of a sequence must be a whole number with no separator or exponent, such as 4200, 0x2A or 16/B374D848.",
                            faults);
                }
                parts.add(number);
            }
        }
        return readTime == null ? Sequence.of(parts) : Sequence.of(parts).readAt(readTime);
    }

    private static @Nullable BigInteger parse(String text) {
        Matcher number = DECIMAL.matcher(text);
        if (number.matches()) {
            return ONE_OR_A_THOUSAND.matcher(text).matches() ? null : new BigInteger(number.group(1));
        }
        if (number.usePattern(HEXADECIMAL).matches()) {
            return new BigInteger(number.group(1), 16);
        }
        return number.usePattern(LOG_SEQUENCE_NUMBER).matches()
                ? new BigInteger(number.group(1), 16).shiftLeft(Integer.SIZE).add(new BigInteger(number.group(2), 16))
                : null;
    }

    private static @Nullable Sequence fault(
            InputRow row, String field, String text, String message, List<RowFault> faults) {
        faults.add(new RowFault(ErrorCode.INVALID_VALUE, row.error(field, text, message)));
        return null;
    }
}
