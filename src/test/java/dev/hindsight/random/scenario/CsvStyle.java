package dev.hindsight.random.scenario;

import de.siegmar.fastcsv.writer.LineDelimiter;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * How an exporter spells CSV.
 *
 * @param dateOrder {@code dmy} or {@code mdy}, or null for ISO dates
 * @param steadyHeader whether a full load has the control fields that none of its rows uses, so that its header stays the same
 */
public record CsvStyle(
        boolean reversesColumns,
        LineDelimiter lineEnd,
        @Nullable String dateOrder,
        boolean steadyHeader) {

    public static final CsvStyle PLAIN = new CsvStyle(false, LineDelimiter.LF, null, false);

    public Comparator<String> headerOrder() {
        return reversesColumns ? Comparator.reverseOrder() : Comparator.naturalOrder();
    }

    /** Only the dates that {@link Field#SINCE} has are spelt in other ways. */
    public String spell(String cell) {
        return dateOrder != null && (cell.equals("2018-11-04") || cell.equals("2020-02-29"))
                ? cell.replaceAll("(....)-(..)-(..)", dateOrder.equals("dmy") ? "$3/$2/$1" : "$2/$3/$1")
                : cell;
    }
}
