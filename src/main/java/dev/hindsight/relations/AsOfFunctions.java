package dev.hindsight.relations;

import dev.hindsight.model.Definition;
import dev.hindsight.model.Grain;
import dev.hindsight.model.SystemColumn;
import dev.hindsight.output.FlatColumn;
import dev.hindsight.store.Sharding;
import dev.hindsight.store.Sql;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * {@code <name>_as_of} for a date, an instant and a text. They read the history view with the caller's rights, so a
 * grant on that view is all that they need.
 */
final class AsOfFunctions {

    private final String function;
    private final String history;

    AsOfFunctions(String dimension) {
        function = Relation.qualified(dimension + Relation.AS_OF);
        history = Relation.HISTORY.nameFor(dimension);
    }

    List<String> signatures() {
        return Stream.of("date", "timestamptz", "text")
                .map(type -> function + "(" + type + ")")
                .toList();
    }

    /** Each function's declaration, from its signature on. */
    List<String> declarations(Definition definition, Sharding sharding) {
        String zone = Sql.zone(definition.timeZone());
        UnaryOperator<String> tick = instant ->
                definition.grain() == Grain.DAY ? "(" + instant + " at time zone " + zone + ")::date" : instant;
        String ofText = """
                (case when $1 !~ ':' and $1 !~* 'now' then %s
                      when $1 ~* 'now|:[0-9.]+ *(z|utc|[+-][0-9:]+) *$' then %s
                      else %s end)
                """.formatted(
                        Relation.closeOf("$1::date", definition),
                        tick.apply("$1::timestamptz"),
                        tick.apply("($1::timestamp at time zone " + zone + ")"));
        List<String> times = List.of(Relation.closeOf("$1", definition), tick.apply("$1"), ofText);
        return IntStream.range(0, times.size())
                .mapToObj(index -> "%s returns setof %s %s"
                        .formatted(
                                signatures().get(index),
                                history,
                                sharding.queryFunction(validAt(times.get(index), definition))))
                .toList();
    }

    /** The view shows ends by the dimension's conventions, so they are undone here. */
    private String validAt(String time, Definition definition) {
        String end = Sql.identifier(definition.nameOf(SystemColumn.VALID_TO));
        return """
                select version.* from %s version, (select %s as moment) asked
                where version.%s <= asked.moment
                  and (version.%s%s > asked.moment or version.%4$s is not distinct from %6$s)
                """.formatted(
                history,
                time,
                Sql.identifier(definition.nameOf(SystemColumn.VALID_FROM)),
                end,
                definition.validTo() == Definition.ValidTo.INCLUSIVE ? " + " + FlatColumn.grainSql(definition) : "",
                FlatColumn.endOfTimeSql(definition));
    }
}
