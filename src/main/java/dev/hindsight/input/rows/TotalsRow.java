package dev.hindsight.input.rows;

import dev.hindsight.input.file.Records;
import dev.hindsight.input.value.Cells;
import dev.hindsight.input.value.Numbers;
import dev.hindsight.input.value.UnfitValue;
import dev.hindsight.platform.Limits;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a table's last row only sums the others: it has one label, and otherwise numbers and empty cells. Under
 * a label such as {@code Total}, one sum is proof. Under any other, all numbers must be sums, and hardly by chance.
 */
public final class TotalsRow {

    private static final Pattern LABEL = Pattern.compile(
            "(?iU)\\W*+(?:(?:grand|overall|report) ?)?(?:totals?|total[et]|totaal|total g[eé]n[eé]ral|total geral|sum|summ[ae]|suma|somme|gesamt(?:summe|ergebnis)?|razem|итого|всего|合計|合计|总计|합계)\\W*+");

    /** A total is often of values that were rounded only for showing. */
    private static final double LABELLED_TOLERANCE = 1e-3;

    private static final double TOLERANCE = 1e-10;
    private static final int DIGITS_BEYOND_CHANCE = 4;
    private static final int TERMS_BEYOND_CHANCE = 3;

    /** Terms that come to so many times a number will not cancel out to it. So an honest row costs a few rows' reading. */
    private static final int HOPELESS = 20;

    /** One of the last row's numbers, and the sum of its column. */
    private static final class Sum {
        private final int cell;
        private final BigDecimal total;
        private double sum;
        private double size;
        private long terms;

        Sum(int cell, BigDecimal total) {
            this.cell = cell;
            this.total = total;
        }

        void add(@Nullable BigDecimal term) {
            if (term != null && term.signum() != 0) {
                sum += term.doubleValue();
                size += Math.abs(term.doubleValue());
                terms++;
            }
        }

        boolean isWithin(double tolerance) {
            return Math.abs(sum - total.doubleValue()) <= tolerance * Math.abs(total.doubleValue());
        }

        boolean isHopeless() {
            return size > HOPELESS * Math.abs(total.doubleValue());
        }
    }

    private final Numbers numbers;
    private final Numbers.Mark mark;
    private final List<Sum> sums = new ArrayList<>();
    private final List<String> labels = new ArrayList<>();

    /** The cells that are empty in the last row, and in no row so far. */
    private final List<Integer> gaps = new ArrayList<>();

    private TotalsRow(List<@Nullable String> cells, Numbers numbers, Numbers.Mark mark) {
        this.numbers = numbers;
        this.mark = mark;
        for (int cell = 0; cell < cells.size(); cell++) {
            String text = cells.get(cell);
            BigDecimal number = number(text);
            if (text == null) {
                gaps.add(cell);
            } else if (number == null) {
                labels.add(text);
            } else {
                sums.add(new Sum(cell, number));
            }
        }
    }

    /** @param file opens the table anew, as often as needed */
    public static boolean endsIn(Supplier<Records> file, Limits limits) {
        Records.Row last = null;
        try (Records records = file.get()) {
            for (Records.Row row; (row = records.next()) != null; ) {
                last = row;
            }
        }
        return last != null
                && last.fault() == null
                && isLastIn(
                        file,
                        last.number(),
                        Arrays.stream(last.cells()).map(Cells::shown).toList(),
                        limits);
    }

    /** Whether the row with this number and these cells is the table's last, and sums the others. */
    public static boolean isLastIn(Supplier<Records> file, long number, List<@Nullable String> cells, Limits limits) {
        return Stream.of(Numbers.Mark.values())
                .map(mark -> new TotalsRow(cells, new Numbers(limits), mark))
                .anyMatch(row -> row.hasTheShape() && row.sumsTheOthers(file, number));
    }

    private boolean hasTheShape() {
        return labels.stream().distinct().count() == 1 && sums.stream().anyMatch(sum -> sum.total.signum() != 0);
    }

    private boolean sumsTheOthers(Supplier<Records> file, long number) {
        boolean labelled = LABEL.matcher(labels.get(0)).matches();
        try (Records records = file.get()) {
            for (Records.Row row; (row = records.next()) != null; ) {
                if (row.number() > number || (!labelled && sums.stream().anyMatch(Sum::isHopeless))) {
                    return false;
                } else if (row.number() < number && row.fault() == null) {
                    add(row.cells());
                }
            }
        }
        return labelled
                ? sums.stream().anyMatch(sum -> sum.terms > 0 && sum.isWithin(LABELLED_TOLERANCE))
                : sums.stream().allMatch(sum -> sum.isWithin(TOLERANCE))
                        && sums.stream().anyMatch(this::isBeyondChance);
    }

    private boolean isBeyondChance(Sum sum) {
        return (sum.terms > 1 && sum.total.precision() >= DIGITS_BEYOND_CHANCE)
                || (sum.terms >= TERMS_BEYOND_CHANCE && !gaps.isEmpty());
    }

    private void add(@Nullable Object[] cells) {
        sums.forEach(sum -> sum.add(number(Cells.shown(cells[sum.cell]))));
        gaps.removeIf(cell -> cells[cell] == null);
    }

    private @Nullable BigDecimal number(@Nullable String text) {
        try {
            return text == null ? null : numbers.read(Cells.strip(text), mark);
        } catch (UnfitValue pastTheLimits) {
            return null;
        }
    }
}
