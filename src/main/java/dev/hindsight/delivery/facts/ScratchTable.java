package dev.hindsight.delivery.facts;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** A temporary table in the target's database, which facts are joined to. */
record ScratchTable(FactDialect dialect, String name) {

    /**
     * How a fact is compared with one of the table's columns.
     *
     * @param value the fact's side, as SQL
     * @param equality given the column, a condition that the fact has its value
     */
    record Comparison(String column, String value, UnaryOperator<String> equality) {

        static Comparison plain(String column, String value) {
            return new Comparison(column, value, other -> value + " = " + other);
        }
    }

    static ScratchTable create(FactDialect dialect, String name, String query, List<FactDialect.Field> joinedBy) {
        dialect.execute(dialect.createScratch(name, query, joinedBy));
        return new ScratchTable(dialect, name);
    }

    String of(String column) {
        return name + "." + column;
    }

    /**
     * The conditions that join facts to those rows that meet a filter, with null equal to null. No join can be hashed on
     * that, so there is one condition for each pattern of nulls that the rows have, and none if there are no rows.
     */
    List<String> joins(List<Comparison> comparisons, String filter) {
        String nulls =
                comparisons.stream().map(each -> of(each.column()) + " is null").collect(Collectors.joining(", "));
        return dialect.session.list(
                "select distinct %s from %s where %s".formatted(nulls, name, filter), (row, number) -> {
                    List<String> conditions = new ArrayList<>(List.of(filter));
                    for (int at = 0; at < comparisons.size(); at++) {
                        Comparison each = comparisons.get(at);
                        String column = of(each.column());
                        conditions.add(
                                row.getBoolean(at + 1)
                                        ? "%s is null and %s is null".formatted(column, each.value())
                                        : each.equality().apply(column));
                    }
                    return String.join(" and ", conditions);
                });
    }
}
