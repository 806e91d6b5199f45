package dev.hindsight.delivery.facts;

import dev.hindsight.delivery.jdbc.StagingTable;
import dev.hindsight.delivery.rows.RelationColumn;
import dev.hindsight.model.definition.SystemColumn;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Some of a table's facts.
 *
 * @param joined further tables of the {@code from} clause, each after a comma
 */
record FactScope(String joined, String condition) {

    static final FactScope ALL = new FactScope("", "true");

    static FactScope withoutKey(KeyedFacts facts) {
        return new FactScope("", facts.key() + " is null");
    }

    /**
     * The facts for which staged changes may alter a lookup: those with the values of a version that comes, goes or
     * moves, from the first time at which it differs. This compares the staged rows with the table's, so it comes
     * before they are written.
     */
    static List<FactScope> touchedBy(StagingTable staged, KeysTable keys, KeyedFacts facts, String scratchName) {
        FactDialect dialect = keys.dialect();
        Function<RelationColumn, String> ofSide = column -> "case when sides.side = 0 then %s else %s end"
                .formatted(keys.of("held", column), staged.valueOf(column));
        Function<List<RelationColumn>, String> unchanged = columns -> columns.stream()
                .map(column -> dialect.same(keys.of("held", column), staged.valueOf(column)))
                .collect(Collectors.joining(" and "));
        RelationColumn issued = keys.columnOf(SystemColumn.ISSUED_KEY);
        RelationColumn key = keys.columnOf(SystemColumn.SURROGATE_KEY);
        RelationColumn start = keys.columnOf(SystemColumn.VALID_FROM);
        String sameStart = unchanged.apply(Stream.concat(Stream.of(key, start), facts.matchedColumns().stream())
                .toList());
        List<FactDialect.Field> fields = facts.memberFields();

        dialect.execute(dialect.planning(/* byIndex= */ true));
        var touched = ScratchTable.create(
                dialect,
                scratchName,
                """
                select %s, min(differs_from) as differs_from
                from (select %s, case when %s then %s else %s end as differs_from
                      from %s left join %s held on %s = %s
                      cross join (select 0 as side union all select 1) sides
                      where %s = %s and (%s and %s) is not true) changed
                group by %s
                """.formatted(
                                names(fields),
                                IntStream.range(0, fields.size())
                                        .mapToObj(part -> ofSide.apply(
                                                        facts.matchedColumns().get(part)) + " as "
                                                + fields.get(part).name())
                                        .collect(Collectors.joining(", ")),
                                sameStart,
                                ofSide.apply(keys.columnOf(SystemColumn.VALID_TO)),
                                ofSide.apply(start),
                                staged.asStaged(),
                                keys.name(),
                                keys.of("held", issued),
                                staged.valueOf(issued),
                                ofSide.apply(key),
                                staged.valueOf(issued),
                                sameStart,
                                unchanged.apply(keys.spanColumns()),
                                names(fields)),
                fields);
        String canMatch = IntStream.range(0, fields.size())
                .mapToObj(part -> facts.member().get(part).nullable()
                        ? "true"
                        : touched.of(fields.get(part).name()) + " is not null")
                .collect(Collectors.joining(" and "));
        return touched.joins(facts.memberComparisons(), canMatch).stream()
                .map(join -> new FactScope(
                        ", " + touched.name(), join + " and " + facts.time().mayBeFrom(touched.of("differs_from"))))
                .toList();
    }

    private static String names(List<FactDialect.Field> fields) {
        return fields.stream().map(FactDialect.Field::name).collect(Collectors.joining(", "));
    }
}
