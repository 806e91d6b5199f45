package dev.hindsight.delivery.facts;

import dev.hindsight.delivery.jdbc.StagingTable;
import dev.hindsight.delivery.rows.RelationColumn;
import dev.hindsight.model.definition.SystemColumn;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds the facts whose lookups staged changes may alter: those with the values of a version that comes, goes or moves,
 * from the first time at which it differs. It compares the staged rows with the table's, so it comes before they are
 * written.
 */
record TouchedFacts(StagingTable staged, KeysTable keys, KeyedFacts facts) {

    /** Keeps the values in a scratch table of this name, and gives the scopes that join facts to it. */
    List<FactScope> scopes(String scratchName) {
        FactDialect dialect = keys.dialect();
        List<FactDialect.Field> fields = facts.memberFields();
        String query = "select %1$s, min(differs_from) as differs_from from (%2$s) changed group by %1$s"
                .formatted(FactDialect.Field.names(fields), changedSpans());
        dialect.execute(dialect.planning(/* byIndex= */ true));
        ScratchTable touched = ScratchTable.create(dialect, scratchName, query, fields);

        String canMatch = IntStream.range(0, fields.size())
                .mapToObj(part -> facts.member().get(part).nullable()
                        ? "true"
                        : touched.of(fields.get(part).name()) + " is not null")
                .collect(Collectors.joining(" and "));
        String isLateEnough = facts.time().mayBeFrom(touched.of("differs_from"));
        return touched.joins(facts.memberComparisons(), canMatch).stream()
                .map(join -> new FactScope(", " + touched.name(), join + " and " + isLateEnough))
                .toList();
    }

    /** A query with a row for each side of each change: the version as the table has it, and as it is staged. */
    private String changedSpans() {
        RelationColumn issued = keys.columnOf(SystemColumn.ISSUED_KEY);
        RelationColumn key = keys.columnOf(SystemColumn.SURROGATE_KEY);
        RelationColumn start = keys.columnOf(SystemColumn.VALID_FROM);
        String startsAlike = unchanged(Stream.concat(Stream.of(key, start), facts.matchedColumns().stream())
                .toList());
        String differsFrom = "case when %s then %s else %s end"
                .formatted(startsAlike, ofSide(keys.columnOf(SystemColumn.VALID_TO)), ofSide(start));
        String pairs = "%s left join %s held on %s = %s"
                .formatted(staged.asStaged(), keys.name(), keys.of("held", issued), staged.valueOf(issued));
        String isAVersion = ofSide(key) + " = " + staged.valueOf(issued);
        return """
                select %s, %s as differs_from
                from %s cross join (select 0 as side union all select 1) sides
                where %s and (%s and %s) is not true
                """.formatted(
                        facts.asMemberFields(part -> ofSide(part.column())),
                        differsFrom,
                        pairs,
                        isAVersion,
                        startsAlike,
                        unchanged(keys.spanColumns()));
    }

    private String ofSide(RelationColumn column) {
        return "case when sides.side = 0 then %s else %s end"
                .formatted(keys.of("held", column), staged.valueOf(column));
    }

    private String unchanged(List<RelationColumn> columns) {
        return columns.stream()
                .map(column -> keys.dialect().same(keys.of("held", column), staged.valueOf(column)))
                .collect(Collectors.joining(" and "));
    }
}
