package dev.hindsight.random;

import de.siegmar.fastcsv.writer.LineDelimiter;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How an exporter spells CSV.
 *
 * @param dateOrder {@code dmy} or {@code mdy}, or null for ISO dates
 */
record CsvStyle(
        boolean reversesColumns,
        LineDelimiter lineEnd,
        @Nullable String dateOrder) {

    static final CsvStyle PLAIN = new CsvStyle(false, LineDelimiter.LF, null);

    static CsvStyle draw(Dice dice) {
        return new CsvStyle(
                dice.percent(50),
                dice.oneOf(List.of(LineDelimiter.LF, LineDelimiter.CRLF)),
                dice.oneOf(Arrays.asList(null, "dmy", "mdy")));
    }

    Comparator<String> headerOrder() {
        return reversesColumns ? Comparator.reverseOrder() : Comparator.naturalOrder();
    }

    /** Only the dates that {@link Field#SINCE} has are spelt in other ways. */
    String spell(String cell) {
        return dateOrder != null && (cell.equals("2018-11-04") || cell.equals("2020-02-29"))
                ? cell.replaceAll("(....)-(..)-(..)", dateOrder.equals("dmy") ? "$3/$2/$1" : "$2/$3/$1")
                : cell;
    }
}
