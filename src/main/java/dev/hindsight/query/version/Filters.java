package dev.hindsight.query.version;

import dev.hindsight.api.UrlValues;
import dev.hindsight.model.Spelling;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.KeyCodec;
import dev.hindsight.model.definition.SystemColumn;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.model.time.Grain;
import dev.hindsight.model.time.TimeScale;
import dev.hindsight.model.time.When;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.output.FlatColumn;
import dev.hindsight.query.DimensionAtRevision;
import dev.hindsight.query.list.FlatRows;
import dev.hindsight.store.Sql;
import dev.hindsight.store.SqlFragment;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns {@code column.op.value} into a condition. Values are compared by their column's type, and always bound. */
final class Filters {

    private static final int MAX_VALUES = 5000;
    private static final Map<String, String> ORDERINGS = Map.of("lt", "<", "lte", "<=", "gt", ">", "gte", ">=");

    /** An item of {@code in.(a,b)}: in double quotes, with a backslash for escape, if it holds a comma. */
    private static final Pattern ITEM =
            Pattern.compile("\\G(?:\\s*+\"((?:[^\"\\\\]++|\\\\.)*+)\"\\s*+(?=,|\\z)|([^,]*+))(,|\\z)", Pattern.DOTALL);

    private final DimensionAtRevision reading;
    private final UrlValues urlValues;
    private final FlatRows columns;

    Filters(DimensionAtRevision reading, UrlValues urlValues) {
        this.reading = reading;
        this.urlValues = urlValues;
        columns = new FlatRows(reading);
    }

    SqlFragment parse(List<String> filters) {
        SqlFragment all = filters.stream().map(this::parse).reduce(SqlFragment.ALWAYS, SqlFragment::and);
        if (all.arguments().size() > MAX_VALUES) {
            throw ErrorCode.INVALID_PARAMETER.problem(
                    "The filters hold more than " + MAX_VALUES + " values. Use a lookup for so many.");
        }
        return all;
    }

    /** The members that the filters pin down, if they say what each part of the key equals. Those are found without a scan. */
    Optional<Set<MemberKey>> members(List<String> filters) {
        Definition definition = reading.definition();
        List<List<@Nullable Object>> keys = List.of(List.of());
        for (Column part : definition.keyColumns()) {
            // Against a timestamp, a bare date is a range.
            Optional<List<String>> texts = part.type() == ColumnType.TIMESTAMP
                    ? Optional.empty()
                    : filters.stream()
                            .flatMap(filter -> equalValues(filter, part).stream())
                            .findFirst();
            if (texts.isEmpty() || (long) keys.size() * texts.get().size() > MAX_VALUES) {
                return Optional.empty();
            }
            keys = keys.stream()
                    .flatMap(start -> texts.get().stream()
                            .map(text -> Stream.<@Nullable Object>concat(
                                            start.stream(),
                                            Stream.of(urlValues.value(part.name(), text, part.type(), definition)))
                                    .toList()))
                    .toList();
        }
        return Optional.of(keys.stream()
                .map(new KeyCodec(definition)::memberOf)
                .filter(Objects::nonNull)
                .collect(Collectors.toSet()));
    }

    private static Optional<List<String>> equalValues(String filter, Column column) {
        String[] parts = filter.split("\\.", 3);
        if (!parts[0].equals(column.name()) || !Set.of("eq", "in").contains(parts[1])) {
            return Optional.empty();
        }
        return Optional.of(parts[1].equals("eq") ? List.of(parts[2]) : items(filter, parts[2]));
    }

    private SqlFragment parse(String filter) {
        String[] parts = filter.split("\\.", 3);
        if (parts.length < 3) {
            throw refusal(filter, "Write column.operator.value, such as city.eq.Oslo.");
        }
        FlatColumn column = columns.column("filter", parts[0]);
        String value = parts[2];
        return switch (parts[1]) {
            case "eq" -> equalTo(column, value);
            // Null differs from every value.
            case "neq" -> equalTo(column, value).join("is not", SqlFragment.of("true"));
            case "lt", "lte", "gt", "gte" -> ordered(column, Objects.requireNonNull(ORDERINGS.get(parts[1])), value);
            case "in" -> anyOf(column, items(filter, value));
            case "like" -> like(filter, column, value);
            case "is" -> is(filter, column, value);
            default -> throw refusal(filter, "The operators are eq, neq, lt, lte, gt, gte, in, like and is.");
        };
    }

    private SqlFragment equalTo(FlatColumn column, String text) {
        return column.type() == ColumnType.TIMESTAMP
                ? ordered(column, ">=", text).and(ordered(column, "<=", text))
                : SqlFragment.of("(" + column.sql() + " = " + placeholder(column) + ")", value(column, text));
    }

    /** Against an instant, a bare date stands for its whole day. Text is in code point order, as members are. */
    private SqlFragment ordered(FlatColumn column, String operator, String text) {
        Object bound;
        if (column.type() == ColumnType.TIMESTAMP) {
            When when = urlValues.when(name(column), text, reading.definition(), reading.now());
            boolean fromStart = operator.equals("<") || operator.equals(">=");
            TimeScale scale =
                    isConvention(column, when) ? new TimeScale(Grain.MICROSECOND, ZoneOffset.UTC) : reading.scale();
            bound = Sql.parameter(
                    when instanceof When.Day day && fromStart ? scale.startOf(day.date()) : scale.ofQuery(when));
        } else {
            bound = value(column, text);
        }
        String collation = column.type() == ColumnType.TEXT ? " collate \"C\"" : "";
        return SqlFragment.of(column.sql() + collation + " " + operator + " " + placeholder(column), bound);
    }

    /** The end of time, and the date to which first versions reach back, are days in UTC. */
    private boolean isConvention(FlatColumn column, When when) {
        Definition definition = reading.definition();
        return when instanceof When.Day day
                && ((column.is(SystemColumn.VALID_TO)
                                && day.date().equals(definition.presentation().endOfTime()))
                        || (column.is(SystemColumn.VALID_FROM)
                                && day.date().equals(definition.firstVersionsReachBackTo())));
    }

    private SqlFragment anyOf(FlatColumn column, List<String> items) {
        if (column.type() == ColumnType.TIMESTAMP || items.isEmpty()) {
            return items.stream()
                    .map(item -> equalTo(column, item))
                    .reduce(SqlFragment.of("false"), (one, other) -> one.join("or", other));
        }
        return new SqlFragment(
                column.sql() + " in (" + String.join(", ", Collections.nCopies(items.size(), placeholder(column)))
                        + ")",
                items.stream()
                        .<@Nullable Object>map(item -> value(column, item))
                        .toList());
    }

    private SqlFragment like(String filter, FlatColumn column, String pattern) {
        if (column.type() != ColumnType.TEXT) {
            throw refusal(filter, "like is for text, and " + column.name() + " is " + Spelling.of(column.type()) + ".");
        }
        String escaped = ((String) value(column, pattern)).replaceAll("[\\\\%_]", "\\\\$0");
        return SqlFragment.of(column.sql() + " like ?", escaped.replace('*', '%'));
    }

    private static SqlFragment is(String filter, FlatColumn column, String state) {
        return switch (state) {
            case "null" -> SqlFragment.of(column.sql() + " is null");
            case "notnull" -> SqlFragment.of(column.sql() + " is not null");
            default -> throw refusal(filter, "Write is.null or is.notnull, or compare with eq.");
        };
    }

    private static List<String> items(String filter, String list) {
        if (!list.startsWith("(") || !list.endsWith(")")) {
            throw refusal(filter, "Write the values in brackets, such as in.(a,b).");
        }
        List<String> items = new ArrayList<>();
        Matcher item = ITEM.matcher(list.substring(1, list.length() - 1));
        for (boolean more = list.length() > 2;
                more && item.find();
                more = !item.group(3).isEmpty()) {
            items.add(
                    item.group(1) == null
                            ? item.group(2).strip()
                            : item.group(1).replaceAll("(?s)\\\\(.)", "$1"));
        }
        return items;
    }

    private Object value(FlatColumn column, String text) {
        Object value = urlValues.value(name(column), text, column.type(), reading.definition());
        return Sql.parameter(reading.definition().cells().stream()
                .filter(cell -> cell.flatName().equals(column.name()))
                .findFirst()
                .map(cell -> cell.column().inLetterCase(value))
                .orElse(value));
    }

    private static String placeholder(FlatColumn column) {
        return column.type() == ColumnType.JSON ? "?::jsonb" : "?";
    }

    private static String name(FlatColumn column) {
        return "The filter's value for " + column.name();
    }

    private static Problem refusal(String filter, String advice) {
        return ErrorCode.INVALID_PARAMETER.problem("filter is " + Excerpt.quoted(filter) + ". " + advice);
    }
}
