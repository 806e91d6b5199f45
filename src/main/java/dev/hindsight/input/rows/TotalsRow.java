package dev.hindsight.input.rows;

import dev.hindsight.input.cell.Cells;
import dev.hindsight.input.cell.Records;
import dev.hindsight.input.spec.DecimalMark;
import dev.hindsight.input.value.Numbers;
import dev.hindsight.input.value.UnfitValue;
import dev.hindsight.platform.Limits;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a table's last row only sums the others. Notes may follow it. Where it starts with a word such as
 * {@code Total} and has no other text, one sum is proof. Any other row must have sums that are hardly chance.
 */
public final class TotalsRow {

    /** Such as "Total:", "Totals for March", "Total (12 rows)" and "All regions", but not "Total Energies". */
    private static final Pattern LABEL = Pattern.compile("(?isU)\\W*+(?:(?:grand|overall|report|sub)[ -]?)?"
            + "(?:totals?|total[et]|totaal|total g[eé]n[eé]ral|total geral|sum|summ[ae]|suma|somme|gesamt(?:summe|ergebnis)?"
            + "|razem|итого|всего|合計|合计|总计|합계|all \\p{L}+s)(?:\\W*+| \\P{L}*+|\\W*[(:].*| (?:for|of|all) .*)");

    private static final Pattern FILLER = Pattern.compile("[\\p{Pd}.*\\s]*+");
    private static final Pattern CURRENCY = Pattern.compile("\\p{Sc}");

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
    private final DecimalMark mark;
    private final List<Sum> sums = new ArrayList<>();
    private final Set<String> labels = new HashSet<>();
    private final boolean labelled;

    /** The cells that are empty in the last row, and in no row so far. */
    private final List<Integer> gaps = new ArrayList<>();

    private TotalsRow(Records.Row row, Numbers numbers, DecimalMark mark) {
        this.numbers = numbers;
        this.mark = mark;
        this.labelled = isLabelled(row);
        for (int cell = 0; cell < row.cells().length; cell++) {
            String text = Cells.shown(row.cells()[cell]);
            BigDecimal number = number(text);
            if (text == null || FILLER.matcher(text).matches()) {
                gaps.add(cell);
            } else if (number == null) {
                labels.add(text);
            } else {
                sums.add(new Sum(cell, number));
            }
        }
    }

    /** Whether a row could be a remark below a table: it is misshapen, or has one cell with anything in it. */
    public static boolean mayBeNote(Records.Row row) {
        int filled = 0;
        for (int cell = 0; cell < row.cells().length && filled < 2; cell++) {
            filled += row.cells()[cell] == null ? 0 : 1;
        }
        return row.fault() != null || filled < 2;
    }

    /**
     * How many rows the table's total and the notes below it are, or 0 if it has no total.
     *
     * @param file opens the table anew, as often as needed
     */
    public static long footerRows(Supplier<Records> file, Limits limits) {
        Records.Row last = null;
        try (Records records = file.get()) {
            for (Records.Row row; (row = records.next()) != null; ) {
                last = mayBeNote(row) ? last : row;
            }
        }
        return last == null ? 0 : footerRowsFrom(last, file, limits);
    }

    /** How many rows this one and the notes below it are, or 0 unless it sums those above and only notes follow. */
    public static long footerRowsFrom(Records.Row row, Supplier<Records> file, Limits limits) {
        return Stream.of(DecimalMark.values())
                .map(mark -> new TotalsRow(row, new Numbers(limits), mark))
                .filter(TotalsRow::hasTheShape)
                .mapToLong(totals -> totals.footerRows(file, row.number()))
                .filter(rows -> rows > 0)
                .findFirst()
                .orElse(0);
    }

    /** Whether the row starts with a word for a total. After an id, that word is more likely a member's name. */
    public static boolean isLabelled(Records.Row row) {
        return Arrays.stream(row.cells())
                .filter(Objects::nonNull)
                .limit(1)
                .anyMatch(cell ->
                        cell instanceof String text && LABEL.matcher(text).matches());
    }

    private boolean hasTheShape() {
        // A row that starts with a number starts with its id, and ids such as 1111, 2222 and 3333 add up by chance.
        boolean startsWithANumber = !sums.isEmpty() && sums.get(0).cell == 0;
        return (labelled || (labels.size() == 1 && !startsWithANumber))
                && sums.stream().anyMatch(sum -> sum.total.signum() != 0);
    }

    private long footerRows(Supplier<Records> file, long number) {
        long rows = 0;
        try (Records records = file.get()) {
            for (Records.Row row; (row = records.next()) != null; ) {
                if (row.number() >= number) {
                    if (rows++ > 0 && !mayBeNote(row)) {
                        return 0;
                    }
                } else if (!labelled && sums.stream().anyMatch(Sum::isHopeless)) {
                    return 0;
                } else if (row.fault() == null) {
                    add(row.cells());
                }
            }
        }
        return sumsTheOthers() ? rows : 0;
    }

    private boolean sumsTheOthers() {
        if (!labelled) {
            return sums.stream().allMatch(sum -> sum.isWithin(TOLERANCE))
                    && sums.stream().anyMatch(this::isBeyondChance);
        }
        return labels.size() == 1
                ? sums.stream().anyMatch(sum -> sum.terms > 0 && sum.isWithin(LABELLED_TOLERANCE))
                : sums.stream().anyMatch(sum -> sum.isWithin(TOLERANCE) && isBeyondChance(sum));
    }

    private boolean isBeyondChance(Sum sum) {
        return (sum.terms > 1 && sum.total.precision() >= DIGITS_BEYOND_CHANCE)
                || (sum.terms >= TERMS_BEYOND_CHANCE && (labelled || !gaps.isEmpty()));
    }

    private void add(@Nullable Object[] cells) {
        sums.forEach(sum -> sum.add(number(Cells.shown(cells[sum.cell]))));
        gaps.removeIf(cell -> cells[cell] == null);
    }

    private @Nullable BigDecimal number(@Nullable String text) {
        try {
            return text == null
                    ? null
                    : numbers.read(Cells.strip(CURRENCY.matcher(text).replaceAll("")), mark);
        } catch (UnfitValue pastTheLimits) {
            return null;
        }
    }
}
