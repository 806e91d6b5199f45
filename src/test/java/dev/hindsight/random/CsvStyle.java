package dev.hindsight.random;

import de.siegmar.fastcsv.writer.LineDelimiter;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** How a batch is spelt as CSV. That stays the same for a few days, so that lines repeat, and then changes. */
record CsvStyle(long day) {

    CsvStyle(Batch batch) {
        this(LocalDate.parse(batch.effectiveAt().substring(0, 10)).toEpochDay());
    }

    Comparator<String> headerOrder() {
        return day / 5 % 2 == 0 ? Comparator.naturalOrder() : Comparator.reverseOrder();
    }

    LineDelimiter lineEnd() {
        return day % 3 == 0 ? LineDelimiter.LF : LineDelimiter.CRLF;
    }

    Optional<String> parameter() {
        return dateOrder().map(order -> "dateOrder=" + order);
    }

    /** Only the dates that {@link Field#SINCE} has are spelt in other ways. */
    String spell(String cell) {
        return dateOrder()
                .filter(order -> cell.equals("2018-11-04") || cell.equals("2020-02-29"))
                .map(order -> cell.replaceAll("(....)-(..)-(..)", order.equals("dmy") ? "$3/$2/$1" : "$2/$3/$1"))
                .orElse(cell);
    }

    private Optional<String> dateOrder() {
        return Optional.of(List.of("", "dmy", "mdy").get((int) (day / 4 % 3))).filter(order -> !order.isEmpty());
    }
}
