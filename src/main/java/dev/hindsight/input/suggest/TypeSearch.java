package dev.hindsight.input.suggest;

import dev.hindsight.input.ReadOptions;
import dev.hindsight.input.ReadOptions.DateOrder;
import dev.hindsight.input.file.Records.Dialect;
import dev.hindsight.input.value.Cells;
import dev.hindsight.input.value.Cells.Nested;
import dev.hindsight.input.value.Cells.Numeral;
import dev.hindsight.input.value.UnfitValue;
import dev.hindsight.input.value.ValueReader;
import dev.hindsight.input.value.ValueReader.Context;
import dev.hindsight.model.ColumnType;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The narrowest type that a column's cells look like, and that a load would read them all as. */
final class TypeSearch {

    private static final Pattern WHOLE = Pattern.compile("0|-?[1-9]\\d*");
    /** Leading zeros, a plus or an unsigned E are more often a code or a telephone number, and would be lost. */
    private static final Pattern QUANTITY =
            Pattern.compile("[-(]?(?!0\\d)(?!\\d{19,}$)[\\d.,']++(?:(?: \\d{3}){1,9}[.,]\\d+|[eE][-+]\\d+)?[-)]?");

    private static final Set<Set<String>> FLAG_PAIRS = Set.of(Set.of("yes", "no"), Set.of("y", "n"), Set.of("t", "f"));

    private TypeSearch() {}

    static ColumnType typeOf(List<@Nullable Object> column, Context context) {
        List<Object> cells = column.stream()
                .filter(cell -> cell != null && !(cell instanceof Cells.Unreadable))
                .map(Objects::requireNonNull)
                .toList();
        if (cells.isEmpty()) {
            return ColumnType.TEXT;
        } else if (cells.stream().anyMatch(Nested.class::isInstance)) {
            return ColumnType.JSON;
        }
        // Where a format has numbers and booleans of its own, a string was meant as one.
        boolean typed = context.dialect() == Dialect.JSON;
        for (ColumnType type : List.of(
                ColumnType.BOOLEAN,
                ColumnType.INTEGER,
                ColumnType.DECIMAL,
                ColumnType.DATE,
                ColumnType.TIMESTAMP,
                ColumnType.JSON)) {
            boolean fromStrings = !typed || type == ColumnType.DATE || type == ColumnType.TIMESTAMP;
            if ((fromStrings || cells.stream().noneMatch(String.class::isInstance))
                    && looksLike(type, cells)
                    && fits(type, cells, context)) {
                return type;
            }
        }
        return ColumnType.TEXT;
    }

    private static boolean looksLike(ColumnType type, List<Object> cells) {
        return switch (type) {
            case BOOLEAN -> {
                Set<String> words = cells.stream()
                        .map(cell -> text(cell).toLowerCase(Locale.ROOT))
                        .collect(Collectors.toSet());
                yield Set.of("true", "false").containsAll(words) || FLAG_PAIRS.contains(words);
            }
            case INTEGER -> all(cells, cell -> WHOLE.matcher(text(cell)).matches());
            case DECIMAL -> all(cells, TypeSearch::isQuantity);
            case DATE ->
                all(
                        cells,
                        cell -> !text(cell).contains(":")
                                && !WHOLE.matcher(text(cell)).matches());
            case TIMESTAMP -> all(cells, cell -> !WHOLE.matcher(text(cell)).matches());
            case JSON ->
                all(cells, cell -> text(cell).startsWith("{") || text(cell).startsWith("["));
            case TEXT -> true;
        };
    }

    private static boolean isQuantity(Object cell) {
        return cell instanceof BigDecimal
                || (cell instanceof Numeral numeral && !numeral.spelling().matches("0\\d+"))
                || QUANTITY.matcher(Cells.ascii(text(cell))).matches();
    }

    /** {@code 03/05/2023} is a date whichever way round it is; the load will ask which. */
    private static boolean fits(ColumnType type, List<Object> cells, Context context) {
        return reads(new ValueReader(type, assuming(context, ".", DateOrder.DMY)), cells)
                || reads(new ValueReader(type, assuming(context, ",", DateOrder.MDY)), cells);
    }

    private static Context assuming(Context context, String decimalSeparator, DateOrder dateOrder) {
        ReadOptions stated = context.options();
        var options = new ReadOptions(
                null,
                null,
                Objects.requireNonNullElse(stated.decimalSeparator(), decimalSeparator),
                Objects.requireNonNullElse(stated.dateOrder(), dateOrder),
                null,
                null,
                null,
                null,
                null,
                java.util.List.of());
        return new Context(context.limits(), context.zone(), options, context.dialect(), context.evidence());
    }

    private static boolean reads(ValueReader reader, List<Object> cells) {
        try {
            cells.forEach(reader::read);
            return true;
        } catch (UnfitValue e) {
            return false;
        }
    }

    private static boolean all(List<Object> cells, Predicate<Object> test) {
        return cells.stream().allMatch(test);
    }

    private static String text(Object cell) {
        return String.valueOf(Cells.shown(cell));
    }
}
