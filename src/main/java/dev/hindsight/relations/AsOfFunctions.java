package dev.hindsight.relations;

import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.Presentation;
import dev.hindsight.model.definition.SystemColumn;
import dev.hindsight.model.time.Grain;
import dev.hindsight.output.FlatColumn;
import dev.hindsight.store.Sharding;
import dev.hindsight.store.Sql;
import dev.hindsight.store.ZoneSql;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * {@code <name>_as_of} and {@code <name>_keys_as_of}, each for a date, an instant and a text. They read the history view
 * with the caller's rights, so a grant on that view is all that they need. The second gives only surrogate keys, and so
 * serves a role that was granted only some columns. Before the horizon they give no rows.
 */
final class AsOfFunctions {

    private static final List<String> TIME_TYPES = List.of("date", "timestamptz", "text");

    private final long dimensionId;
    private final String versions;
    private final String keys;
    private final String history;

    AsOfFunctions(String dimension, long dimensionId) {
        this.dimensionId = dimensionId;
        versions = Relation.qualified(dimension + Relation.AS_OF);
        keys = Relation.qualified(dimension + Relation.KEYS.suffix() + Relation.AS_OF);
        history = Relation.HISTORY.nameFor(dimension);
    }

    List<String> signatures() {
        return Stream.of(versions, keys)
                .flatMap(function -> TIME_TYPES.stream().map(type -> function + "(" + type + ")"))
                .toList();
    }

    /** Each function's declaration, from its signature on, in the order of the signatures. */
    List<String> declarations(Definition definition, Sharding sharding) {
        String surrogateKey = Sql.identifier(definition.nameOf(SystemColumn.SURROGATE_KEY));
        return Stream.concat(
                        declarations(versions, history, "*", definition, sharding),
                        declarations(keys, "bigint", surrogateKey, definition, sharding))
                .toList();
    }

    private Stream<String> declarations(
            String function, String rowType, String selected, Definition definition, Sharding sharding) {
        List<String> times =
                List.of(Relation.closeOf("$1", definition), timeOfInstant("$1", definition), timeOfText(definition));
        return IntStream.range(0, times.size())
                .mapToObj(index -> "%s(%s) returns setof %s %s"
                        .formatted(
                                function,
                                TIME_TYPES.get(index),
                                rowType,
                                sharding.queryFunction(
                                        "select version." + selected + " " + validAt(times.get(index), definition),
                                        times.get(index) + " >= " + horizon(definition))));
    }

    /** Whether the database has the functions, with the bodies that they would be given now. */
    boolean areUpToDate(JdbcTemplate jdbc, Definition definition, Sharding sharding) {
        List<String> declarations = declarations(definition, sharding);
        return IntStream.range(0, declarations.size())
                .allMatch(index -> jdbc
                        .query(
                                "select prosrc from pg_proc where oid = to_regprocedure(?)",
                                (row, number) -> row.getString(1),
                                signatures().get(index))
                        .stream()
                        .anyMatch(body -> declarations.get(index).contains("$" + body + "$")));
    }

    private String horizon(Definition definition) {
        return "(select %s from dimensions._horizon(%d) day)"
                .formatted(
                        definition.grain() == Grain.DAY
                                ? "day"
                                : new ZoneSql(definition.timeZone()).instantOf("day::timestamp"),
                        dimensionId);
    }

    /** A day is found in a subquery, so that it is worked out once and not for each row. */
    private static String timeOfInstant(String instant, Definition definition) {
        return definition.grain() == Grain.DAY
                ? "(select " + new ZoneSql(definition.timeZone()).localTimeOf(instant) + "::date)"
                : instant;
    }

    /** The text is a date, an instant, or a local time in the dimension's zone. */
    private static String timeOfText(Definition definition) {
        String ofLocalTime = definition.grain() == Grain.DAY
                ? "$1::timestamp::date"
                : new ZoneSql(definition.timeZone()).instantOf("$1::timestamp");
        return """
                (select case when $1 !~ ':' and $1 !~* 'now' then %s
                             when $1 ~* 'now|:[0-9.]+ *(z|utc|[+-][0-9:]+) *$' then %s
                             else %s end)
                """.formatted(
                Relation.closeOf("$1::date", definition), timeOfInstant("$1::timestamptz", definition), ofLocalTime);
    }

    /** The view shows ends by the dimension's conventions, so they are undone here. */
    private String validAt(String time, Definition definition) {
        String end = Sql.identifier(definition.nameOf(SystemColumn.VALID_TO));
        return """
                from %s version, (select %s as moment) asked
                where version.%s <= asked.moment
                  and (version.%s%s > asked.moment or version.%4$s is not distinct from %6$s)
                """.formatted(
                        history,
                        time,
                        Sql.identifier(definition.nameOf(SystemColumn.VALID_FROM)),
                        end,
                        definition.presentation().validTo() == Presentation.ValidTo.INCLUSIVE
                                ? " + " + FlatColumn.grainSql(definition)
                                : "",
                        FlatColumn.endOfTimeSql(definition));
    }
}
