package dev.hindsight.input.suggest.sample;

import dev.hindsight.input.cell.Cells;
import dev.hindsight.input.cell.Cells.Nested;
import dev.hindsight.input.cell.Cells.Numeral;
import dev.hindsight.input.cell.Records.Notation;
import dev.hindsight.input.spec.ReadOptions;
import dev.hindsight.input.spec.ReadOptions.DateOrder;
import dev.hindsight.input.value.UnfitValue;
import dev.hindsight.input.value.ValueReader;
import dev.hindsight.input.value.ValueReader.Context;
import dev.hindsight.model.value.ColumnType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The narrowest type that a column's cells look like, and that a load would read them all as. It keeps no cell. */
public final class TypeSearch {

    private static final Pattern WHOLE = Pattern.compile("0|-?[1-9]\\d*");
    /** Leading zeros, a plus or an unsigned E are more often a code or a telephone number, and would be lost. */
    private static final Pattern QUANTITY =
            Pattern.compile("[-(]?(?!0\\d)(?!\\d{19,}$)[\\d.,']++(?:(?: \\d{3}){1,9}[.,]\\d+|[eE][-+]\\d+)?[-)]?");

    private static final Set<Set<String>> FLAG_PAIRS = Set.of(Set.of("yes", "no"), Set.of("y", "n"), Set.of("t", "f"));

    private static final List<ColumnType> NARROWEST_FIRST = List.of(
            ColumnType.BOOLEAN,
            ColumnType.INTEGER,
            ColumnType.DECIMAL,
            ColumnType.DATE,
            ColumnType.TIMESTAMP,
            ColumnType.JSON);

    /** A type in one way of writing it. {@code 03/05/2023} is a date whichever way round it is; the load asks which. */
    private record Candidate(ColumnType type, ValueReader reader) {}

    private final @Nullable ColumnType declared;
    private final Notation notation;
    private final List<Candidate> candidates = new ArrayList<>();
    private final Set<String> flags = new HashSet<>();
    private boolean anyValue;
    private boolean anyNested;

    /** A type that the file declares is kept, unless a value does not fit it. */
    TypeSearch(Context context, @Nullable ColumnType declared) {
        this.declared = declared;
        this.notation = context.notation();
        List<Context> ways = waysOfWriting(context);
        for (ColumnType type : declared == null ? NARROWEST_FIRST : withWider(declared)) {
            ways.forEach(way -> candidates.add(new Candidate(type, new ValueReader(type, way))));
        }
    }

    /** An unsigned integer may be past the largest signed one. */
    private static List<ColumnType> withWider(ColumnType type) {
        return type == ColumnType.INTEGER ? List.of(type, ColumnType.DECIMAL) : List.of(type);
    }

    /** Gives two contexts that together try each date order and each decimal separator that the request leaves open. */
    public static List<Context> waysOfWriting(Context context) {
        return Stream.of(assuming(".", DateOrder.DMY), assuming(",", DateOrder.MDY))
                .map(assumed -> new Context(
                        context.limits(),
                        context.zone(),
                        context.options().orElse(assumed),
                        context.notation(),
                        context.lookahead()))
                .toList();
    }

    void witness(Object cell, String shown) {
        // The end of a row may be infinity, which no column's type reads.
        if (cell instanceof Cells.Unreadable || (declared != null && shown.equals("infinity"))) {
            return;
        }
        anyValue = true;
        anyNested |= cell instanceof Nested;
        if (!candidates.isEmpty()) {
            boolean whole = WHOLE.matcher(shown).matches();
            candidates.removeIf(candidate ->
                    (declared == null && !looksLike(candidate.type(), cell, shown, whole)) || !reads(candidate, cell));
        }
        if (!candidates.isEmpty() && candidates.get(0).type() == ColumnType.BOOLEAN) {
            flags.add(Cells.strip(shown).toLowerCase(Locale.ROOT));
        }
    }

    ColumnType narrowest() {
        if ((!anyValue && declared == null) || anyNested) {
            return anyNested ? ColumnType.JSON : ColumnType.TEXT;
        }
        boolean flag = Set.of("true", "false").containsAll(flags) || FLAG_PAIRS.contains(flags);
        return candidates.stream()
                .map(Candidate::type)
                .filter(type -> type != ColumnType.BOOLEAN || flag)
                .findFirst()
                .orElse(ColumnType.TEXT);
    }

    private boolean looksLike(ColumnType type, Object cell, String shown, boolean whole) {
        // Where a format has numbers and booleans of its own, a string was meant as text.
        boolean meantAsText = notation == Notation.JSON && cell instanceof String;
        return switch (type) {
            case BOOLEAN -> !meantAsText && !whole;
            case INTEGER -> !meantAsText && whole;
            case DECIMAL -> !meantAsText && isQuantity(cell, shown);
            case DATE -> !whole && !shown.contains(":");
            case TIMESTAMP -> !whole;
            case JSON -> !meantAsText && (shown.startsWith("{") || shown.startsWith("["));
            case TEXT -> true;
        };
    }

    private static boolean isQuantity(Object cell, String shown) {
        return cell instanceof BigDecimal
                || cell instanceof Numeral
                || QUANTITY.matcher(Cells.ascii(shown)).matches();
    }

    private static boolean reads(Candidate candidate, Object cell) {
        try {
            candidate.reader().read(cell);
            return true;
        } catch (UnfitValue e) {
            return false;
        }
    }

    private static ReadOptions assuming(String decimalSeparator, DateOrder dateOrder) {
        return new ReadOptions(
                null, null, decimalSeparator, dateOrder, null, null, null, null, null, List.of(), null, null);
    }
}
