package dev.hindsight.cli.load;

import dev.hindsight.cli.terminal.Failure;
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

/** Finds the date in a file's name. What only looks like a date is an error, since the file would else be dated now. */
final class NameDates {

    private static final String YEAR = "(?:19|20)\\d\\d";
    private static final String MONTH = "(?:0[1-9]|1[0-2])";
    private static final String DAY = "(?:0[1-9]|[12]\\d|3[01])";
    private static final String MONTH_NAME = "(?<![a-z])(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?"
            + "|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])";

    /** A time follows a T or the date itself. After any other sign, digits that make no time number a file's parts. */
    private static final String TIME =
            "(?:(?:T|[-_. ]?(?=(?:[01]\\d|2[0-3])[-_.:]?[0-5]\\d)(?!\\d{4}[-_.]\\d\\d?[-_.]\\d))"
                    + "(?<hour>\\d\\d)(?<colon>[-_.:]?)(?<minute>\\d\\d)(?:\\k<colon>(?<second>\\d\\d)(?<fraction>\\.\\d{1,6})?)?"
                    + "(?:[-_. ]?(?<half>[aApP])[mM](?![a-zA-Z]))?"
                    + "(?<offset>Z(?![a-zA-Z])|\\+\\d\\d(?::?\\d\\d)?|(?<=:\\d\\d|\\.\\d{1,6})-\\d\\d:?\\d\\d)?)?";

    private static final List<Pattern> DATES = List.of(
            whole("(?<year>\\d{4})(?<dash>[-_.])(?<month>\\d\\d?)\\k<dash>(?<day>\\d\\d?)" + TIME),
            whole("(?<year>" + YEAR + ")(?<month>\\d\\d)(?<day>\\d\\d)" + TIME));

    /** Such as 05-11-2023, 05112023, 23-11-05, 231105, 2023-11, 202311, 2023110509 and 5Nov2023. */
    private static final Pattern DATE_LIKE = whole("(?i)"
            + String.join(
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

    /** What is left of a time such as 2-30-PM, after a date that has been taken out. */
    private static final Pattern UNREAD_HALF_OF_DAY = Pattern.compile("(?i)#.*\\d[-_. ]?[ap]m(?![a-z])");

    /** Spark and others put these in names, and their digits mean nothing. */
    private static final Pattern RANDOM_ID =
            Pattern.compile("\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}|(?=\\d*[a-f])[\\da-f]{32,}");

    private NameDates() {}

    /** The date, or the date and time, as the service reads them. */
    static Optional<String> in(String name) {
        String rest = RANDOM_ID.matcher(name).replaceAll("#");
        Set<String> dates = new LinkedHashSet<>();
        for (Pattern date : DATES) {
            Matcher found = date.matcher(rest);
            while (found.find()) {
                dates.add(read(found, name));
            }
            rest = found.replaceAll("#");
        }
        if (dates.size() > 1) {
            throw fault(name, "has several dates, " + String.join(" and ", dates));
        }
        if (!dates.isEmpty() && UNREAD_HALF_OF_DAY.matcher(rest).find()) {
            throw fault(name, "has AM or PM, but no time such as 02-30-PM right after its date");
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

    private static String read(Matcher found, String name) {
        try {
            LocalDate date = LocalDate.of(number(found, "year"), number(found, "month"), number(found, "day"));
            if (found.group("hour") == null) {
                return date.toString();
            }
            LocalTime time = LocalTime.of(hour(found), number(found, "minute"), number(found, "second"));
            String offset = found.group("offset");
            return date + "T" + time + (time.getSecond() == 0 ? ":00" : "")
                    + Objects.requireNonNullElse(found.group("fraction"), "")
                    + (offset == null ? "" : ZoneOffset.of(offset));
        } catch (DateTimeException impossible) {
            throw fault(name, "has " + found.group() + ", which read as year, month and day is not in the calendar");
        }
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
        return Pattern.compile("(?<!\\d)(?:" + regex + ")(?!\\d)");
    }

    private static Failure fault(String name, String cause) {
        return new Failure.WrongUsage("The name " + name + " " + cause
                + ". Rename the file with one date such as 2023-11-05, or give its date with --effective-at.");
    }
}
