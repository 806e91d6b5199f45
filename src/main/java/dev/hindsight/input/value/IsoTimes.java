package dev.hindsight.input.value;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.OffsetDateTime;
import java.time.Year;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import org.jspecify.annotations.Nullable;

/**
 * Reads {@code 2023-03-25}, perhaps with {@code T10:15:30.5} and {@code +01:00}, ahead of {@link TimeSpellings}. With the
 * JDK's own parser, a first load that has a date and a time in each row would take a fifth longer.
 */
public final class IsoTimes {

    private static final int DATE_LENGTH = 10;
    private static final int SECONDS_END = 19;

    private IsoTimes() {}

    /** A {@link LocalDate}, {@link LocalDateTime} or {@link OffsetDateTime}, or null for any other spelling. */
    public static @Nullable Temporal read(String text) {
        int length = text.length();
        if (length < DATE_LENGTH || text.charAt(4) != '-' || text.charAt(7) != '-') {
            return null;
        }
        LocalDate date = date(digits(text, 0, 4), digits(text, 5, 7), digits(text, 8, 10));
        if (date == null || length == DATE_LENGTH) {
            return date;
        }
        char between = text.charAt(DATE_LENGTH);
        if (length < SECONDS_END
                || (between != 'T' && between != ' ')
                || text.charAt(13) != ':'
                || text.charAt(16) != ':') {
            return null;
        }
        int end = SECONDS_END;
        int nanos = 0;
        if (end + 1 < length && text.charAt(end) == '.' && isDigit(text.charAt(end + 1))) {
            end++;
            for (int worth = 100_000_000; end < length && isDigit(text.charAt(end)); end++, worth /= 10) {
                nanos += (text.charAt(end) - '0') * worth;
            }
        }
        LocalTime time = time(digits(text, 11, 13), digits(text, 14, 16), digits(text, 17, 19), nanos);
        if (time == null) {
            return null;
        }
        if (end == length) {
            return LocalDateTime.of(date, time);
        }
        ZoneOffset offset = offset(text.substring(end));
        return offset == null ? null : OffsetDateTime.of(date, time, offset);
    }

    /** The date, or null if the calendar has no such day. */
    static @Nullable LocalDate date(int year, int month, int day) {
        boolean exists = year >= 1
                && month >= 1
                && month <= 12
                && day >= 1
                && day <= Month.of(month).length(Year.isLeap(year));
        return exists ? LocalDate.of(year, month, day) : null;
    }

    /** The time, or null if the clock has no such time. */
    static @Nullable LocalTime time(int hour, int minute, int second, int nanos) {
        boolean exists = (hour | minute | second) >= 0 && hour < 24 && minute < 60 && second < 60;
        return exists ? LocalTime.of(hour, minute, second, nanos) : null;
    }

    private static @Nullable ZoneOffset offset(String text) {
        boolean signed = text.charAt(0) == '+' || text.charAt(0) == '-';
        try {
            return text.equals("Z") || (signed && (text.length() == 3 || text.length() == 6))
                    ? ZoneOffset.of(text)
                    : null;
        } catch (DateTimeException noOffset) {
            return null;
        }
    }

    /** The number that these characters spell, or -1 if any of them is no digit. */
    private static int digits(String text, int from, int to) {
        int value = 0;
        for (int i = from; i < to; i++) {
            if (!isDigit(text.charAt(i))) {
                return -1;
            }
            value = value * 10 + (text.charAt(i) - '0');
        }
        return value;
    }

    private static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }
}
