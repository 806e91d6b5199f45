package dev.hindsight.api;

import dev.hindsight.input.value.Literals;
import dev.hindsight.input.value.UnfitValue;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.FieldNames;
import dev.hindsight.model.definition.KeyCodec;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.model.time.When;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.model.value.MemberKey;
import jakarta.servlet.http.HttpServletRequest;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import org.springframework.web.util.UriUtils;

/** Reads the values that a URL holds, by a dimension's types and time zone. */
@Component
public class UrlValues {

    public static final String AS_OF =
            "A time, or a date for that day's close. Now by default. One before the horizon is 410.";

    /** The key's index in {@code /api/v1/dimensions/{name}/members/{key}}, when that is split at its slashes. */
    private static final int KEY_SEGMENT = 6;

    private final Literals literals;

    UrlValues(Literals literals) {
        this.literals = literals;
    }

    /** A date, a time, or {@code now}. */
    public When when(String parameter, String text, Definition definition, Instant now) {
        return isNow(text) ? new When.Moment(now) : when(parameter, text, definition);
    }

    /** The time that a list's {@code asOf} means. */
    public Instant asOf(@Nullable String asOf, Definition definition, Instant now) {
        return asOf == null ? now : definition.timeScale().ofQuery(when("asOf", asOf, definition, now));
    }

    /** A date with no time. */
    public static LocalDate day(String parameter, String text) {
        try {
            if (text.matches("(?!0000)\\d{4}-.*")) {
                return LocalDate.parse(text);
            }
        } catch (DateTimeParseException notADate) {
            // It is refused below, like any other spelling.
        }
        throw ErrorCode.INVALID_PARAMETER.problem(
                parameter + " is " + Excerpt.quoted(text) + ", and must be a date such as 2019-01-01.");
    }

    public static boolean isNow(String text) {
        return text.equalsIgnoreCase("now");
    }

    /** A date or a time. */
    public When when(String parameter, String text, Definition definition) {
        try {
            return literals.when(text, definition.timeZone());
        } catch (UnfitValue unfit) {
            throw refusal(parameter, text, unfit);
        }
    }

    public Object value(String parameter, String text, ColumnType type, Definition definition) {
        try {
            return type == ColumnType.TEXT && text.isEmpty() ? text : literals.parse(type, text, definition.timeZone());
        } catch (UnfitValue unfit) {
            throw refusal(parameter, text, unfit);
        }
    }

    /** The columns outside the key that a parameter names, repeated or joined by commas. */
    public static List<Column> attributes(String parameter, List<String> names, Definition definition) {
        return among(parameter, String.join(",", names), definition.attributes(), Column::name);
    }

    /** Those of the choices that a parameter names, joined by commas. */
    public static <T> List<T> among(String parameter, String joined, List<T> choices, Function<T, String> nameOf) {
        return Stream.of(joined.split(",", -1))
                .map(String::strip)
                .filter(name -> !name.isEmpty())
                .distinct()
                .map(name -> choices.stream()
                        .filter(choice -> nameOf.apply(choice).equals(name))
                        .findFirst()
                        .orElseThrow(() ->
                                ErrorCode.INVALID_PARAMETER.problem("%s has %s. The columns that it takes are %s."
                                        .formatted(
                                                parameter,
                                                Excerpt.quoted(name),
                                                choices.stream().map(nameOf).collect(Collectors.joining(", "))))))
                .toList();
    }

    /** The names of fields that a parameter joins by commas. */
    public static List<String> fields(String parameter, String joined) {
        List<String> names = Stream.of(joined.split(",", -1)).map(String::strip).toList();
        if (names.stream().anyMatch(name -> FieldNames.normalize(name).isEmpty())) {
            throw ErrorCode.INVALID_PARAMETER.problem(
                    parameter + " is " + Excerpt.quoted(joined) + ". Each name in it needs a letter or a digit.");
        }
        return names;
    }

    /** The names of the fields that hold these columns, one for each. */
    public static List<String> fieldsFor(String parameter, String joined, List<Column> columns) {
        List<String> fields = fields(parameter, joined);
        if (fields.size() != columns.size()) {
            throw ErrorCode.INVALID_PARAMETER.problem(
                    "%s is %s. Name one field for each of these columns, in order: %s."
                            .formatted(
                                    parameter,
                                    Excerpt.quoted(joined),
                                    columns.stream().map(Column::name).collect(Collectors.joining(", "))));
        }
        return fields;
    }

    /**
     * Reads the member's key from the raw path, where a comma between values still differs from an encoded one within a
     * value.
     */
    public MemberKey member(HttpServletRequest request, Definition definition) {
        String path = request.getRequestURI().substring(request.getContextPath().length());
        String segment = path.split("/", -1)[KEY_SEGMENT];
        List<Column> columns = definition.keyColumns();
        String[] parts = segment.split(",", columns.size() == 1 ? 1 : -1);
        if (parts.length != columns.size()) {
            throw ErrorCode.INVALID_PARAMETER.problem(
                    "The key has %d values here. Give %s, each percent-encoded, joined by commas."
                            .formatted(parts.length, String.join(" and ", definition.key())));
        }
        return memberOf(
                Stream.of(parts)
                        .map(part -> UriUtils.decode(part, StandardCharsets.UTF_8))
                        .toList(),
                definition);
    }

    /** Reads a member's key from a parameter that is repeated for each of the key's columns. */
    public MemberKey member(String parameter, List<String> parts, Definition definition) {
        if (parts.size() != definition.key().size()) {
            throw ErrorCode.INVALID_PARAMETER.problem(
                    "%s has %d values. Give it once for each of these columns, in order: %s."
                            .formatted(parameter, parts.size(), String.join(", ", definition.key())));
        }
        return memberOf(parts, definition);
    }

    private MemberKey memberOf(List<String> parts, Definition definition) {
        List<@Nullable Object> values = new ArrayList<>();
        for (Column column : definition.keyColumns()) {
            String text = parts.get(values.size());
            values.add(
                    column.nullable() && text.isEmpty()
                            ? null
                            : value("The key's " + column.name(), text, column.type(), definition));
        }
        MemberKey member = new KeyCodec(definition).memberOf(values);
        if (member == null) {
            throw ErrorCode.INVALID_PARAMETER.problem(
                    "The key is blank, or a part of it that is not nullable. No member has such a key.");
        }
        return member;
    }

    private static Problem refusal(String parameter, String text, UnfitValue unfit) {
        return ErrorCode.INVALID_PARAMETER.problem(
                parameter + " is " + Excerpt.quoted(text) + ". " + unfit.getMessage());
    }
}
