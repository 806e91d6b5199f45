package dev.hindsight.model.time;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Problem;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the date in a file's name, for the API, the command line and the console alike. Text that only looks like a
 * date is refused, since the file would otherwise be dated now.
 */
public final class NameDates {

    private static final int MICRO_DIGITS = 6;
    private static final String YEAR = "(?:19|20)\\d\\d";
    private static final String MONTH = "(?:0[1-9]|1[0-2])";
    private static final String DAY = "(?:0[1-9]|[12]\\d|3[01])";
    private static final String MONTH_NAME = "(?<![a-z])(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?"
            + "|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])";

    /** Digits that a word such as "rows" follows are a count, unless they start with 0. "items" may name a table. */
    private static final String NO_COUNT =
            "(?![1-9]\\d*(?:[-_. ]?(?:k|[km]b|rows?|rec(?:ord)?s?|lines?)|items?|entries)(?![a-z]))";

    /** A time follows a T or the date itself. After any other sign, digits that make no time number a file's parts. */
    private static final String START_OF_TIME = "(?:(?<t>[-_ ]?T)|[-_. ]?(?=(?:[01]\\d|2[0-3])[-_.:h]?[0-5]\\d)"
            + "(?!\\d{4}[-_.]\\d\\d?[-_.]\\d)" + NO_COUNT + ")";

    /**
     * A fraction follows a point. After any other sign, digits are a fraction only if a zone follows, since they could
     * number a file's parts.
     */
    private static final String FRACTION = "(?:(?:\\.|[-_,]?(?=\\d{3,9}(?:Z|\\+)))(?<fraction>\\d{1,9}))?";

    /**
     * A minus can also come before the number of a file's part, so it starts an offset only if some zone could have
     * that offset.
     */
    private static final String OFFSET = "(?:[-_. ]?(?<utc>Z|UTC|GMT)(?![a-z]))?(?<offset>\\+\\d\\d(?:[-_.:]?\\d\\d)?"
            + "|-(?!00[-_.]?00)(?:0\\d|1[0-2])[-_.:]?[03]0|(?<=:\\d\\d|:\\d\\d\\.\\d{1,9}|UTC|GMT)-\\d\\d(?::?\\d\\d)?)?";

    private static final String TIME = "(?:" + START_OF_TIME
            + "(?<hour>\\d\\d)(?<colon>[-_.:h]?)(?<minute>\\d\\d)(?:(?:\\k<colon>|m)(?<second>\\d\\d)" + FRACTION + ")?"
            + "(?:(?:[hms]|hrs)(?![a-z]))?(?:[-_. ]?(?<half>[ap])m(?![a-z]))?" + OFFSET + ")?";

    private static final List<Pattern> DATES = List.of(
            whole("(?<year>\\d{4})(?<dash>[-_.])(?<month>\\d\\d?)\\k<dash>(?<day>\\d\\d?)" + TIME),
            whole("(?<year>" + YEAR + ")(?<month>\\d\\d)(?<day>\\d\\d)" + TIME));

    /** What is left of a time that was not understood, such as T09 or 2.30 PM, after its date. */
    private static final Pattern UNREAD_TIME = Pattern.compile("T\\d+|(?i:.*\\d[-_. ]?[ap]m(?![a-z]))");

    /** A zone's abbreviation does not tell an offset: CST and IST each stand for three. */
    private static final Pattern UNREAD_ZONE = Pattern.compile("\\+\\d+|(?<=(?i:UTC|GMT))-\\d+"
            + "|[-_. ]?(?:[ECMP]T|(?i:[ECMP][SD]T|[CEW]ES?T|[BIJKH]ST|A[ECW][SD]T|NZ[SD]T|MSK|SGT|HKT))(?![a-zA-Z])");

    /** After an ISO time, -05 and -0000 are offsets to some and the numbers of parts to others. */
    private static final Pattern OFFSET_OR_PART = Pattern.compile("-(?:0\\d|1[0-2]|0000)(?!\\d)");

    /**
     * Text that looks like a date and is ambiguous, such as 05-11-2023, 05112023, 23-11-05, 231105, 2023-11, 202311,
     * 2023110509 and 5Nov2023.
     */
    private static final Pattern DATE_LIKE = whole(String.join(
            "|",
            "\\d\\d?[-_. ]\\d\\d?[-_. ]" + YEAR,
            DAY + DAY + YEAR,
            "\\d\\d[-_.]\\d\\d[-_.]\\d\\d",
            "\\d\\d" + MONTH + DAY,
            DAY + MONTH + "\\d\\d",
            MONTH + DAY + "\\d\\d",
            YEAR + "[-_. ]?" + MONTH + "(?:[-_. ]?" + DAY + "\\d*)?",
            MONTH + "[-_.]" + YEAR,
            "\\d{1,4}[-_. ]?" + MONTH_NAME + "(?:[-_. ]?\\d{1,4})?",
            MONTH_NAME + "[-_. ]?\\d{1,4}"));

    /** The random ids that Spark and others put in names. Their digits are no dates. */
    private static final Pattern RANDOM_ID =
            Pattern.compile("\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}|(?=\\d*[a-f])[\\da-f]{32,}");

    private NameDates() {}

    /**
     * The date, or the date and time, as a load's {@code effectiveAt}.
     *
     * @throws Problem if the name could mean more than one
     */
    public static Optional<String> in(String name) {
        String rest = RANDOM_ID.matcher(name).replaceAll("#");
        Set<String> dates = new LinkedHashSet<>();
        for (Pattern date : DATES) {
            Matcher found = date.matcher(rest);
            while (found.find()) {
                requireClearEnd(found, rest, name);
                dates.add(read(found, name));
            }
            rest = found.replaceAll("#");
        }
        if (dates.size() > 1) {
            throw fault(name, "has several dates, " + String.join(" and ", dates));
        }
        Matcher dateLike = DATE_LIKE.matcher(rest);
        if (dates.isEmpty() && dateLike.find()) {
            throw fault(
                    name,
                    "has " + dateLike.group() + ", which is ambiguous: a date needs a year of four digits,"
                            + " then the month and the day as numbers");
        }
        return dates.stream().findFirst();
    }

    /** Passing over the rest of a time, or its zone, would give another instant than the name means. */
    private static void requireClearEnd(Matcher found, String text, String name) {
        String after = text.substring(found.end());
        boolean timed = found.group("hour") != null;
        boolean zoneless = timed && found.group("utc") == null && found.group("offset") == null;
        if (!timed && UNREAD_TIME.matcher(after).lookingAt()) {
            throw fault(name, "has a time, or AM or PM, but none such as T0930 or 02-30-PM right after its date");
        }
        if ((timed
                        && UNREAD_ZONE
                                .matcher(text)
                                .region(found.end(), text.length())
                                .useTransparentBounds(true)
                                .lookingAt())
                || (zoneless
                        && found.group("t") != null
                        && OFFSET_OR_PART.matcher(after).lookingAt())) {
            throw fault(name, "may have a zone after its time, but none such as Z, +0100 or -0500");
        }
        boolean bareNumber = timed && found.group("t") == null && found.end() - found.start("hour") == "0930".length();
        if (bareNumber && after.matches("(?s)\\p{L}.*")) {
            throw fault(
                    name,
                    "has " + found.group("hour") + found.group("minute") + ", which may be a time or part of a word");
        }
    }

    private static String read(Matcher found, String name) {
        try {
            LocalDate date = LocalDate.of(number(found, "year"), number(found, "month"), number(found, "day"));
            if (found.group("hour") == null) {
                return date.toString();
            }
            LocalTime time = LocalTime.of(hour(found), number(found, "minute"), number(found, "second"));
            String fraction = found.group("fraction");
            return date + "T" + time + (time.getSecond() == 0 ? ":00" : "")
                    + (fraction == null ? "" : "." + fraction.substring(0, Math.min(fraction.length(), MICRO_DIGITS)))
                    + offset(found);
        } catch (DateTimeException impossible) {
            throw fault(name, "has " + found.group() + ", which read as year, month and day is not in the calendar");
        }
    }

    private static String offset(Matcher found) {
        String offset = found.group("offset");
        if (offset == null) {
            return found.group("utc") == null ? "" : "Z";
        }
        return ZoneOffset.of(offset.charAt(0) + offset.replaceAll("\\D", "")).getId();
    }

    private static int hour(Matcher found) {
        int hour = number(found, "hour");
        String half = found.group("half");
        return half == null || hour > 12 ? hour : hour % 12 + (half.equalsIgnoreCase("p") ? 12 : 0);
    }

    private static int number(Matcher found, String group) {
        return Integer.parseInt(Objects.requireNonNullElse(found.group(group), "0"));
    }

    /** Matches only where no further digit stands on either side. */
    private static Pattern whole(String regex) {
        return Pattern.compile("(?i)(?<!\\d)(?:" + regex + ")(?!\\d)");
    }

    private static Problem fault(String name, String cause) {
        return ErrorCode.INVALID_PARAMETER.problem("The name " + name + " " + cause + ".");
    }
}
