package dev.hindsight.faults;

import static dev.hindsight.testing.Api.encode;

import dev.hindsight.testing.Api;
import java.util.Collections;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/** Parts of requests that are nearly right, or right and extreme. */
final class OddRequests {

    private OddRequests() {}

    static Arbitrary<String> filters() {
        Arbitrary<String> columns = Arbitraries.of(
                "text",
                "integer",
                "decimal",
                "boolean",
                "date",
                "timestamp",
                "json",
                "previous_timestamp:timestamp",
                "current_decimal:decimal",
                "valid_from:date",
                "valid_to:date",
                "deleted_at:date",
                "row_added_at:date",
                "is_current:boolean",
                "surrogate_key:integer",
                "version_number:integer",
                "nothing");
        return columns.map(column -> column.split(":", -1))
                .flatMap(column -> Combinators.combine(
                                Arbitraries.of("eq", "neq", "lt", "lte", "gt", "gte", "in", "in", "like", "is", ""),
                                Extremes.near(column[column.length - 1]),
                                Arbitraries.of(1, 1, 1, 1, 1, 1, 3, 900, 4500))
                        .as((operator, value, times) -> {
                            String start = "filter=" + column[0] + "." + operator + ".";
                            return operator.equals("in")
                                    ? start + "(" + repeated(encode(value), ",", times) + ")"
                                    : repeated(start + encode(value), "&", times);
                        }));
    }

    static Arbitrary<String> fieldLists() {
        Arbitrary<String> names = Arbitraries.of(
                "id",
                "ID",
                "integer",
                "text",
                "date",
                "json",
                "_into_id",
                "_survivor_id",
                "_load_id",
                "_effective_at",
                "_deleted",
                "_sequence",
                "_valid_to",
                "_as_of",
                "previous_timestamp",
                "current_decimal",
                "surrogate_key",
                "nothing");
        return Arbitraries.oneOf(names, names, names, Extremes.texts())
                .flatMap(name -> Arbitraries.of(
                        name, name, name, name + ",text", repeated(name, ",", 2), repeated(name, ",", 900)));
    }

    static Arbitrary<String> accepts() {
        return Combinators.combine(
                        Arbitraries.of(
                                "*/*",
                                "*",
                                "text/*",
                                "text/csv",
                                "application/json",
                                "application/*+json",
                                "application/x-ndjson",
                                "application/problem+json",
                                "text/html",
                                "*/csv",
                                "csv",
                                ""),
                        Arbitraries.of(
                                "",
                                "",
                                "",
                                ";q=0",
                                ";q=0.5",
                                ";q=2",
                                ";q=NaN",
                                ";q=",
                                ";charset=latin1",
                                ";charset=x",
                                ";charset=ISO-2022-CN",
                                ";a=\"",
                                ";"))
                .as(String::concat)
                .list()
                .ofMinSize(1)
                .ofMaxSize(3)
                .flatMap(types ->
                        Arbitraries.of(1, 1, 1, 60).map(times -> repeated(String.join(",", types), ",", times)));
    }

    static Arbitrary<String> definitions() {
        Arbitrary<String> texts = Arbitraries.oneOf(
                        Extremes.any(),
                        Arbitraries.of(Extremes.ZONES),
                        Arbitraries.of(
                                "id", "ID", "city", "select", "xmin", "valid_to", "_deleted", "ß", "é".repeat(25)))
                .map(Api.JSON::writeValueAsString);
        Arbitrary<String> values = Arbitraries.oneOf(texts, texts, texts, Extremes.numbers(), Extremes.json());
        Arbitrary<String> settings = Combinators.combine(
                        Arbitraries.of(
                                "scdType:%s",
                                "grain:%s",
                                "timeZone:%s",
                                "effectiveColumn:%s",
                                "deletedColumn:%s",
                                "deletedValues:[%s]",
                                "ignoredColumns:[%s]",
                                "firstVersionFrom:%s",
                                "endOfTime:%s",
                                "maxDeletePercent:%s",
                                "description:%s",
                                "revision:%s",
                                "systemColumns:{\"valid_from\":%s}"),
                        values)
                .as((field, value) -> "}],\"" + field.replaceFirst(":", "\":").replace("%s", value));
        Arbitrary<String> columns = Combinators.combine(
                        Arbitraries.of(
                                "},{\"name\":%s",
                                ",\"type\":%s", ",\"aliases\":[%s]", ",\"description\":%s", ",\"renamedFrom\":%s"),
                        values)
                .as((field, value) -> field.replace("%s", value) + "}]");
        return Arbitraries.oneOf(settings, settings, columns)
                .map(rest -> "{\"key\":[\"id\"],\"columns\":[{\"name\":\"id\"},{\"name\":\"city\"" + rest + "}");
    }

    /** As often as fits into a request's head. */
    static String repeated(String text, String separator, int times) {
        return String.join(separator, Collections.nCopies(Math.min(times, 50_000 / (text.length() + 1)), text));
    }
}
