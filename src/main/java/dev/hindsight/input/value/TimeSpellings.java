package dev.hindsight.input.value;

import static java.lang.Integer.parseInt;

import dev.hindsight.input.cell.Cells;
import dev.hindsight.input.spec.ReadOptions.DateOrder;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.TextStyle;
import java.time.temporal.Temporal;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The spellings of dates and times. */
final class TimeSpellings {

    private static final int MAX_LENGTH = 100;
    private static final String NAME = "(?<month>\\p{L}{3,10})\\.?";
    private static final String DAY = "(?<day>\\d{1,2})(?:st|nd|rd|th)?";
    private static final String YEAR = "(?<year>\\d{4})";
    private static final String WEEKDAY = "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}\\.?,? +)?";

    private static final Pattern YEAR_LAST = date("(?<day>\\d{1,2})(?<gap>[-/.]) ?(?<month>\\d{1,2})\\k<gap> ?" + YEAR);
    private static final List<Pattern> DATES = List.of(
            YEAR_LAST,
            date(YEAR + "(?<gap>[-/.]) ?(?<month>\\d{1,2})\\k<gap> ?(?<day>\\d{1,2})"),
            date(YEAR + " ?[年년] ?(?<month>\\d{1,2}) ?[月월] ?(?<day>\\d{1,2}) ?[日일]"),
            date("(?<year>[1-9]\\d{3})(?<month>\\d{2})(?<day>\\d{2})"),
            date(DAY + "\\.?[-/ ]?" + NAME + ",?[-/ ]?" + YEAR),
            date(NAME + "[-/ ]{0,2}" + DAY + "(?:, ?|[-/ ])" + YEAR),
            date(YEAR + "[-/ ]" + NAME + "[-/ ]" + DAY));

    /** In UTC, the first and last hours of time fall in the years 0 and 10000. A URL may have lost the plus. */
    private static final Pattern BEYOND_THE_CALENDAR = Pattern.compile("(?:(0000-12-31)|\\+?10000-01-01)([T ].+)");

    private static final Pattern CLOCK = Pattern.compile(
            "(?:t|,? +(?:at )?|:|-(?=\\d\\d\\.)|(?=\\d{6}$))(?<hour>\\d{1,2}(?=[:.]| ?[ap])|\\d{2}(?=\\d{4}|\\d{2}z))"
                    + "(?:[:.]?(?<minute>\\d{2})(?:[:.]?(?<second>\\d{2})(?:[.,](?<fraction>\\d+))?)?)?"
                    + "(?: ?(?<half>[ap])\\.?m\\b\\.?)? ?(?<zone>[-+a-z].*)?",
            Pattern.CASE_INSENSITIVE);
    private static final Pattern OFFSET = Pattern.compile(
            "(?:z|utc?|gmt)?(?: ?(?<sign>[-+])(?<hours>\\d{1,2}?)(?::?(?<minutes>\\d{2})(?::(?<seconds>\\d{2}))?)?)?"
                    + "(?: ?(?:\\[[^]]+]|\\([^)]+\\)| utc))?",
            Pattern.CASE_INSENSITIVE);
    private static final Pattern SHORT_YEAR = Pattern.compile("\\d{1,2}[-/. ](\\d{1,2}|\\p{L}{3,9})[-/. ]\\d{2}( .*)?");
    private static final Pattern NUMBER = Pattern.compile("-?\\d+([.,]\\d+)?");
    private static final Pattern ZONE_ABBREVIATION = Pattern.compile(".*:\\d\\d.* (?![AP]M|UTC|GMT)[A-Z]{2,5}");
    private static final Map<String, Integer> MONTHS = monthNames("en", "de", "fr", "es", "it", "pt", "nl");

    private TimeSpellings() {}

    /** A date, or a time with or without a zone, or null if the text is none of these in the given order. */
    static @Nullable Temporal read(String text, DateOrder order) {
        Temporal iso = IsoTimes.read(text);
        if (iso != null || text.length() > MAX_LENGTH) {
            return iso;
        }
        Matcher beyond = BEYOND_THE_CALENDAR.matcher(text);
        if (beyond.matches()) {
            return atClock(
                    beyond.group(1) != null ? LocalDate.of(0, 12, 31) : LocalDate.of(10_000, 1, 1), beyond.group(2));
        }
        String plain = Cells.ascii(text);
        for (Pattern spelling : DATES) {
            Matcher parts = spelling.matcher(plain);
            if (parts.lookingAt()) {
                int year = parseInt(parts.group("year"));
                int month = month(parts.group("month"));
                int day = parseInt(parts.group("day"));
                boolean swapped = spelling.equals(YEAR_LAST) && order == DateOrder.MDY;
                LocalDate date = swapped ? IsoTimes.date(year, day, month) : IsoTimes.date(year, month, day);
                String rest = plain.substring(parts.end());
                return date == null || rest.isEmpty() ? date : atClock(date, rest);
            }
        }
        return null;
    }

    /** Whether the date ends in its year. No other date can have its day and month in either order. */
    static boolean endsInItsYear(String text) {
        return text.length() <= MAX_LENGTH
                && YEAR_LAST.matcher(Cells.ascii(text)).lookingAt();
    }

    /** Says why {@link #read} gave nothing in either order. */
    static UnfitValue refusal(String text, boolean takesEpoch) {
        if (text.length() <= MAX_LENGTH) {
            if (SHORT_YEAR.matcher(text).matches()) {
                return new UnfitValue("A year of two digits does not tell its century. Write all four.");
            } else if (NUMBER.matcher(text).matches()) {
                return new UnfitValue("A number does not tell whether it counts days, seconds or milliseconds, or"
                        + " from when. Write a date such as 2023-03-25, or a time such as 2023-03-25T14:30:00Z."
                        + (takesEpoch
                                ? " If it counts from 1970, send epoch=seconds, epoch=millis or epoch=micros."
                                : ""));
            } else if (ZONE_ABBREVIATION.matcher(text).matches()) {
                return new UnfitValue("Time zone abbreviations are not unique. Write an offset, such as -05:00.");
            }
        }
        return new UnfitValue("Not a date or time that exists. Write it as 2023-03-25 or 2023-03-25T14:30:00Z.");
    }

    private static @Nullable Temporal atClock(LocalDate date, String text) {
        Matcher parts = CLOCK.matcher(text);
        if (!parts.matches()) {
            return null;
        }
        int hour = parseInt(parts.group("hour"));
        String half = parts.group("half");
        if (half != null && hour <= 12) {
            hour = hour % 12 + (half.equalsIgnoreCase("p") ? 12 : 0);
        } else if (half != null || parts.group("minute") == null) {
            return null;
        }
        String fraction = parts.group("fraction");
        int nanos = fraction == null ? 0 : parseInt((fraction + "00000000").substring(0, 9));
        boolean endOfDay = hour == 24;
        LocalTime time = IsoTimes.time(endOfDay ? 0 : hour, number(parts, "minute"), number(parts, "second"), nanos);
        if (time == null || (endOfDay && !time.equals(LocalTime.MIDNIGHT))) {
            return null;
        }
        LocalDateTime local = date.plusDays(endOfDay ? 1 : 0).atTime(time);
        String zone = parts.group("zone");
        try {
            return zone == null ? local : inZone(local, zone);
        } catch (DateTimeException noSuchZone) {
            return null;
        }
    }

    private static @Nullable Temporal inZone(LocalDateTime local, String zone) {
        Matcher parts = OFFSET.matcher(zone);
        if (!parts.matches()) {
            return zone.contains("/") ? local.atZone(ZoneId.of(zone)) : null;
        }
        int sign = "-".equals(parts.group("sign")) ? -1 : 1;
        return local.atOffset(ZoneOffset.ofHoursMinutesSeconds(
                sign * number(parts, "hours"), sign * number(parts, "minutes"), sign * number(parts, "seconds")));
    }

    private static int number(Matcher parts, String group) {
        String digits = parts.group(group);
        return digits == null ? 0 : parseInt(digits);
    }

    private static int month(String text) {
        return text.charAt(0) <= '9' ? parseInt(text) : MONTHS.getOrDefault(text.toLowerCase(Locale.ROOT), 0);
    }

    private static Pattern date(String spelling) {
        return Pattern.compile(WEEKDAY + spelling, Pattern.CASE_INSENSITIVE);
    }

    private static Map<String, Integer> monthNames(String... languages) {
        var names = new HashMap<>(Map.of("sept", 9, "mrz", 3, "mär", 3));
        for (String language : languages) {
            for (Month month : Month.values()) {
                for (TextStyle style : List.of(TextStyle.FULL, TextStyle.SHORT)) {
                    String name = month.getDisplayName(style, Locale.forLanguageTag(language));
                    names.put(name.toLowerCase(Locale.ROOT).replace(".", ""), month.getValue());
                }
            }
        }
        return Map.copyOf(names);
    }
}
