package dev.hindsight.input.value;

import dev.hindsight.input.cell.Cells;
import dev.hindsight.input.cell.Cells.Nested;
import dev.hindsight.input.cell.Cells.Numeral;
import dev.hindsight.input.cell.Cells.Unreadable;
import dev.hindsight.input.cell.Records.Notation;
import dev.hindsight.input.spec.ConventionMemory;
import dev.hindsight.input.spec.DecimalMark;
import dev.hindsight.input.spec.FieldSpec;
import dev.hindsight.input.spec.ReadOptions;
import dev.hindsight.input.spec.ReadOptions.DateOrder;
import dev.hindsight.input.value.Convention.Choice;
import dev.hindsight.input.value.Convention.Lookahead;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.model.value.JsonValue;
import dev.hindsight.platform.Limits;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.time.temporal.Temporal;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns the {@linkplain Cells cells} of one column into canonical values. It learns the column's conventions. */
public final class ValueReader {

    /** What all columns of a batch share. */
    public record Context(Limits limits, ZoneId zone, ReadOptions options, Notation notation, Lookahead lookahead) {

        /** A context for values that come with no options and no other rows to look at. */
        public static Context bare(Limits limits, ZoneId zone) {
            return new Context(limits, zone, ReadOptions.NONE, Notation.PLAIN, Lookahead.NONE);
        }
    }

    public static final String HALF_A_PAIR = "Holds half of a surrogate pair, which is no character.";

    private static final String MAKE_THE_KEY_TEXT =
            "export /versions?format=parquet, declare a dimension whose key is text, and load the export there with mode=import, which keeps every surrogate key.";
    private static final String KEY_IS_TEXT =
            "The key is declared as a kind of number, and this key is not one. A key's type cannot change after the first load. To make it text, "
                    + MAKE_THE_KEY_TEXT;

    /** One word with a digit in it, such as {@code 1753-2}, is a key rather than a footer. */
    private static final Pattern CODE = Pattern.compile("[^\\s\\d]*+\\d\\S*+");

    /** Programs that hold a whole number as a float write it with a point, or with an exponent. */
    private static final Pattern COUNT = Pattern.compile("-?\\d++(?:\\.\\d++)?(?:[eE]\\+?\\d++)?");

    private static final Choice<DateOrder, Temporal> DATE_ORDERS = new Choice<>(
            DateOrder.DMY,
            DateOrder.MDY,
            TimeSpellings::read,
            TimeSpellings::endsInItsYear,
            "Either the day or the month could be first. Write the year first, or send a file with dateOrder=dmy"
                    + " or dateOrder=mdy.",
            "Has its day and month the other way round from dateOrder, or from the column's other dates.",
            "The column has its day and month the other way round from the feed's earlier loads, so a date such as 03/04/2020 would change its meaning. Say which comes first in this one, with dateOrder=dmy or dateOrder=mdy.");

    private final @Nullable ColumnType type;
    private final FieldSpec.Role role;
    private final Context context;
    private final @Nullable String nullValue;
    private final Numbers numbers;
    private final CanonicalJson json;
    private final Convention<DecimalMark, BigDecimal> decimals;
    private final Convention<DateOrder, Temporal> times;

    /** A null type reads a date or an instant, as it does in a {@link FieldSpec}. */
    public ValueReader(@Nullable ColumnType type, Context context) {
        this(type, FieldSpec.Role.OTHER, context, ConventionMemory.NONE);
    }

    public ValueReader(FieldSpec field, Context context) {
        this(field, context, ConventionMemory.NONE);
    }

    public ValueReader(FieldSpec field, Context context, ConventionMemory memory) {
        this(field.type(), field.role(), context, memory);
    }

    private ValueReader(@Nullable ColumnType type, FieldSpec.Role role, Context context, ConventionMemory memory) {
        this.type = type;
        this.role = role;
        this.context = context;
        this.nullValue = context.options().nullValue();
        this.numbers = new Numbers(context.limits());
        this.json = new CanonicalJson(context.limits());
        var marks = new Choice<DecimalMark, BigDecimal>(
                DecimalMark.POINT,
                DecimalMark.COMMA,
                numbers::read,
                Numbers::mayHaveOneGroup,
                "Its separator could mark either decimals or thousands. Write it another way, or send a file with"
                        + " decimalSeparator=. or decimalSeparator=, to say which marks decimals.",
                "Marks its decimals another way than decimalSeparator says, or than the column's other numbers do.",
                "The column marks its decimals another way than in the feed's earlier loads, so a number such as 1.234 would change its meaning. Send decimalSeparator=. or decimalSeparator=, to say which marks them in this one.");
        this.decimals = new Convention<>(marks, context.options().decimalMark(), context.lookahead(), memory);
        this.times = new Convention<>(DATE_ORDERS, context.options().dateOrder(), context.lookahead(), memory);
    }

    /** Gives the canonical value or null, or throws {@link UnfitValue}. */
    @Nullable
    public Object read(Object cell) {
        if (cell instanceof String text) {
            return nullValue != null && nullValue.equals(text) ? null : fromText(text);
        } else if (cell instanceof Long whole) {
            return type == ColumnType.INTEGER ? whole : fromNumeral(whole.toString());
        } else if (cell instanceof BigDecimal number && type == ColumnType.DECIMAL) {
            return numbers.canonical(number);
        } else if (cell instanceof Numeral numeral) {
            return fromNumeral(numeral.spelling());
        } else if (cell instanceof Cells.Formatted formatted) {
            return read(type == ColumnType.TEXT ? formatted.shown() : formatted.number());
        } else if (cell instanceof Boolean flag) {
            return type == ColumnType.JSON ? new JsonValue(flag.toString()) : fromText(flag.toString());
        } else if (cell instanceof Nested nested) {
            if (type != ColumnType.JSON) {
                throw new UnfitValue("A JSON object or array fits only a column of type json.");
            }
            return json.document(nested.json());
        } else if (cell instanceof Unreadable unreadable) {
            if (unreadable.shown().equals(nullValue)) {
                return null;
            }
            throw new UnfitValue(unreadable.reason());
        } else if (cell instanceof Temporal time) {
            return holdsTimes() ? fromTime(time) : fromOther(time.toString());
        } else if (cell instanceof BigDecimal number) {
            BigDecimal canonical = numbers.canonical(number);
            return fromNumeral(type == ColumnType.TEXT ? number.toPlainString() : canonical.toPlainString());
        }
        throw new UnfitValue("No column type holds a " + cell.getClass().getSimpleName() + ". Convert it to text.");
    }

    /** Learns from a cell further down what an earlier one means. */
    public void witness(@Nullable Object cell) {
        if (!(cell instanceof String text) || text.equals(nullValue)) {
            return;
        }
        try {
            if (holdsTimes()) {
                times.witness(Cells.strip(text));
            } else if (holdsNumbers()) {
                decimals.witness(Cells.strip(text));
            }
        } catch (UnfitValue e) {
            // An unfit value tells nothing, and is reported when its own row is read.
        }
    }

    /** The way of writing that its column is known to follow, if there is one. */
    public Optional<ConventionMemory.Decision> convention() {
        return holdsTimes() ? times.decision() : decimals.decision();
    }

    /** Once the whole batch has been seen, gives the reason why values that were read earlier may have been misread. */
    public Optional<String> lateDoubt() {
        return decimals.lateDoubt();
    }

    public boolean hasConvention(Predicate<Convention<?, ?>> test) {
        return holdsTimes() ? test.test(times) : holdsNumbers() && test.test(decimals);
    }

    static String storable(String text) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == 0) {
                throw new UnfitValue("Holds a NUL character, which PostgreSQL cannot store.");
            }
            if (Character.isSurrogate(c) && (++i == text.length() || !Character.isSurrogatePair(c, text.charAt(i)))) {
                throw new UnfitValue(HALF_A_PAIR);
            }
        }
        return text;
    }

    private boolean holdsNumbers() {
        return type == ColumnType.INTEGER || type == ColumnType.DECIMAL;
    }

    private boolean holdsTimes() {
        return type == null || type == ColumnType.DATE || type == ColumnType.TIMESTAMP;
    }

    private @Nullable Object fromText(String cell) {
        if (type == ColumnType.TEXT) {
            return storable(cell);
        }
        if (type == ColumnType.JSON && context.notation() == Notation.JSON) {
            return fromOther(cell);
        }
        String text = Cells.strip(cell);
        if (text.isEmpty()) {
            return null;
        } else if (type == ColumnType.INTEGER) {
            Long plain = Numbers.plainWhole(text);
            return plain != null ? plain : whole(decimal(text));
        } else if (type == ColumnType.DECIMAL) {
            return decimal(text);
        } else if (type == ColumnType.BOOLEAN) {
            return flag(text);
        } else if (type == ColumnType.JSON) {
            JsonValue value = json.document(text);
            return value.canonical().equals("null") ? null : value;
        }
        ReadOptions.Epoch epoch =
                type == ColumnType.DATE ? null : context.options().epoch();
        if (epoch != null && COUNT.matcher(text).matches()) {
            return fromTime(CanonicalTimes.sinceEpoch(numbers.exact(text), epoch));
        }
        Temporal time = IsoTimes.read(text);
        if (time == null && (time = CanonicalTimes.infinite(text)) == null && (time = times.read(text, null)) == null) {
            throw TimeSpellings.refusal(text, type != ColumnType.DATE);
        }
        return fromTime(time);
    }

    private @Nullable Object fromNumeral(String spelling) {
        if (type == ColumnType.INTEGER) {
            Long plain = Numbers.plainWhole(spelling);
            return plain != null ? plain : whole(numbers.exact(spelling));
        } else if (type == ColumnType.DECIMAL) {
            return numbers.exact(spelling);
        } else if (type == ColumnType.JSON) {
            return new JsonValue(numbers.exact(spelling).toPlainString());
        }
        return fromText(spelling);
    }

    private Object fromTime(Temporal time) {
        if (role == FieldSpec.Role.END && CanonicalTimes.isInfinity(time)) {
            return CanonicalTimes.OPEN_END;
        }
        CanonicalTimes.requireFinite(time);
        if (type == ColumnType.DATE) {
            return CanonicalTimes.date(time, context.zone());
        }
        return type == null
                ? CanonicalTimes.when(time, context.zone())
                : CanonicalTimes.timestamp(time, context.zone());
    }

    /** Takes text that stands for itself, and is not to be parsed. */
    private Object fromOther(String text) {
        if (type == ColumnType.JSON) {
            return JsonValue.ofText(storable(text));
        } else if (type == ColumnType.TEXT) {
            return text;
        }
        throw new UnfitValue("A date or time fits only a column of type date, timestamp or text.");
    }

    private BigDecimal decimal(String text) {
        // 1.234 is the ISO spelling of a decimal. It is in doubt among semicolons, and as a whole number.
        boolean plain = type == ColumnType.DECIMAL
                && context.notation() != Notation.SEMICOLONS
                && text.indexOf(',') < 0
                && text.indexOf('，') < 0;
        BigDecimal number = decimals.read(text, plain ? DecimalMark.POINT : null);
        if (number == null && role == FieldSpec.Role.KEY) {
            throw new UnfitValue(
                    CODE.matcher(text).matches()
                            ? KEY_IS_TEXT
                            : "Not a number. Set skipFooter if a CSV file or a workbook ends in totals or notes. If it is a key, "
                                    + MAKE_THE_KEY_TEXT);
        } else if (number == null) {
            throw new UnfitValue(
                    "Not a number. Leave out units, set nullValue if it stands for no value, or set skipFooter if a"
                            + " CSV file or a workbook ends in totals or notes.");
        }
        return number;
    }

    private Long whole(BigDecimal number) {
        try {
            return Numbers.whole(number);
        } catch (UnfitValue unfit) {
            throw role == FieldSpec.Role.KEY ? new UnfitValue(KEY_IS_TEXT) : unfit;
        }
    }

    private static Boolean flag(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "t", "yes", "y", "on", "1", "1.0", "wahr", "vrai", "verdadero", "ja", "oui" -> true;
            case "false", "f", "no", "n", "off", "0", "0.0", "falsch", "faux", "falso", "nein", "non" -> false;
            default -> throw new UnfitValue("Not a boolean. Write true or false, yes or no, or 1 or 0.");
        };
    }
}
