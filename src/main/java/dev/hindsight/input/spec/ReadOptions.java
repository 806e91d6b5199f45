package dev.hindsight.input.spec;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.model.value.ColumnType;
import io.swagger.v3.oas.annotations.Parameter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;

/** What a file cannot tell about itself. Null stands for an option that was not given. */
@ParameterObject
public record ReadOptions(
        @Parameter(description = "`debezium` reads a JSON body as Debezium change events.") @Nullable
        Format format,

        @Parameter(description = "A CSV file's separator: one character, or `tab`. Found from the header by default.")
        @Nullable
        String delimiter,

        @Parameter(description = "`.` or `,`. Needed only where a column's numbers, such as `1,234`, fit both.")
        @Nullable
        String decimalSeparator,

        @Parameter(description = "Needed only where a column's dates, such as `03/05/2023`, fit both orders.") @Nullable
        DateOrder dateOrder,

        @Parameter(description = "Text that stands for null, such as `NULL` or `N/A`.") @Nullable
        String nullValue,

        @Parameter(description = "The name or number of a workbook's sheet. The first by default.") @Nullable
        String sheet,

        @Parameter(description = "`none` makes a quote in a CSV file an ordinary character. `double` by default.")
        @Nullable
        Quote quote,

        @Parameter(
                description = "How many rows at the end of a CSV file or a sheet are no data, not counting empty ones.")
        @Nullable
        Integer skipFooter,

        @Parameter(
                description = "Where in a JSON document the rows are, such as `result.items`.",
                allowEmptyValue = true)
        @Nullable
        String rowsAt,

        @Parameter(description = "With `format=debezium`, a table whose events are kept. It may repeat.")
        List<String> table,

        @Parameter(
                description =
                        "The fields of a CSV file or a sheet that has no header, as in `id,name,,city`. An empty name drops that field.",
                allowEmptyValue = true)
        @Nullable
        String header,

        @Parameter(description = "What whole numbers in time fields and `timestamp` columns count, from 1970 in UTC.")
        @Nullable
        Epoch epoch) {

    public static final ReadOptions NONE =
            new ReadOptions(null, null, null, null, null, null, null, null, null, List.of(), null, null);

    public static final ReadOptions DEBEZIUM =
            new ReadOptions(Format.DEBEZIUM, null, null, null, null, null, null, null, null, List.of(), null, null);

    public ReadOptions {
        table = List.copyOf(Objects.requireNonNullElse(table, List.of()));
    }

    /** The unit of a time that is written as a number. */
    public enum Epoch {
        SECONDS,
        MILLIS,
        MICROS
    }

    /** What encloses a CSV cell that holds a separator or a line end. */
    public enum Quote {
        DOUBLE,
        NONE
    }

    /** Refuses values that are wrong whatever the file's format. */
    public void check() {
        separator();
        decimalMark();
        if (skipFooter != null && skipFooter < 0) {
            throw ErrorCode.INVALID_PARAMETER.problem("skipFooter is " + skipFooter + ". Give 0 or more rows.");
        }
        List<String> names =
                fieldNames().stream().filter(name -> !name.isEmpty()).toList();
        if (!fieldNames().isEmpty()
                && (names.isEmpty()
                        || Set.copyOf(names).size() < names.size()
                        || !names.stream().allMatch(ColumnType::isStorable))) {
            throw ErrorCode.INVALID_PARAMETER.problem("header is " + Excerpt.quoted(String.valueOf(header))
                    + ". Name each field once, as in id,name,,city.");
        }
        if (table.stream().anyMatch(String::isBlank)) {
            throw ErrorCode.INVALID_PARAMETER.problem("table is empty. Give a table's name, such as public.customer.");
        }
    }

    /** The options that were given, by their parameters' names. */
    public Map<String, Object> given() {
        var given = new LinkedHashMap<String, Object>();
        BiConsumer<String, @Nullable Object> put = (name, value) -> given.compute(name, (unused, none) -> value);
        put.accept("format", format);
        put.accept("delimiter", delimiter);
        put.accept("decimalSeparator", decimalSeparator);
        put.accept("dateOrder", dateOrder);
        put.accept("nullValue", nullValue);
        put.accept("sheet", sheet);
        put.accept("quote", quote);
        put.accept("skipFooter", skipFooter);
        put.accept("rowsAt", rowsAt);
        put.accept("table", table.isEmpty() ? null : table);
        put.accept("header", header);
        put.accept("epoch", epoch);
        return given;
    }

    /** The names that {@code header} gives, or none if the file has its own. */
    public List<String> fieldNames() {
        return header == null || header.isEmpty()
                ? List.of()
                : Stream.of(header.split(",", -1)).map(String::strip).toList();
    }

    public int footerRows() {
        return skipFooter == null ? 0 : skipFooter;
    }

    /** These options, less those that say where in a table's file the cells are. */
    public ReadOptions withoutLayout() {
        return new ReadOptions(
                format, null, decimalSeparator, dateOrder, nullValue, null, null, null, rowsAt, table, null, epoch);
    }

    /** These options with no footer. Finding one takes a pass over the file, which a look at the header does not need. */
    public ReadOptions withoutFooter() {
        return new ReadOptions(
                format,
                delimiter,
                decimalSeparator,
                dateOrder,
                nullValue,
                sheet,
                quote,
                null,
                rowsAt,
                table,
                header,
                epoch);
    }

    /** These options, with each that was not given taken from the others. */
    public ReadOptions orElse(ReadOptions others) {
        return new ReadOptions(
                format != null ? format : others.format,
                delimiter != null ? delimiter : others.delimiter,
                decimalSeparator != null ? decimalSeparator : others.decimalSeparator,
                dateOrder != null ? dateOrder : others.dateOrder,
                nullValue != null ? nullValue : others.nullValue,
                sheet != null ? sheet : others.sheet,
                quote != null ? quote : others.quote,
                skipFooter != null ? skipFooter : others.skipFooter,
                rowsAt != null ? rowsAt : others.rowsAt,
                table.isEmpty() ? others.table : table,
                header != null ? header : others.header,
                epoch != null ? epoch : others.epoch);
    }

    /** A layout that the media type does not tell. */
    public enum Format {
        DEBEZIUM
    }

    /** Which of day and month comes first in a date that ends in its year. */
    public enum DateOrder {
        DMY,
        MDY
    }

    @Nullable
    public Character separator() {
        if (delimiter == null) {
            return null;
        }
        return switch (delimiter.toLowerCase(Locale.ROOT)) {
            case "tab", "\\t" -> '\t';
            case "comma" -> ',';
            case "semicolon" -> ';';
            case "pipe" -> '|';
            default -> {
                if (delimiter.length() != 1 || !canSeparate(delimiter.charAt(0))) {
                    throw ErrorCode.INVALID_PARAMETER.problem("delimiter is " + Excerpt.quoted(delimiter)
                            + ". Give 'tab' or one character that is not a letter, digit, quote or line end.");
                }
                yield delimiter.charAt(0);
            }
        };
    }

    public static boolean canSeparate(char c) {
        return !Character.isLetterOrDigit(c) && !Character.isSurrogate(c) && "\"\r\n\0".indexOf(c) < 0;
    }

    public @Nullable DecimalMark decimalMark() {
        if (decimalSeparator == null) {
            return null;
        }
        return switch (decimalSeparator.toLowerCase(Locale.ROOT)) {
            case ".", "point", "dot" -> DecimalMark.POINT;
            case ",", "comma" -> DecimalMark.COMMA;
            default ->
                throw ErrorCode.INVALID_PARAMETER.problem(
                        "decimalSeparator is " + Excerpt.quoted(decimalSeparator) + ". Give '.' or ','.");
        };
    }
}
