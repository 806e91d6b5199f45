package dev.hindsight.delivery.facts;

import dev.hindsight.delivery.facts.sql.FactDialect;
import dev.hindsight.delivery.facts.sql.ScratchTable;
import dev.hindsight.delivery.jdbc.StagingTable;
import dev.hindsight.delivery.rows.RelationColumn;
import dev.hindsight.model.definition.SystemColumn;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the facts whose lookups staged changes may alter: those with the values of a version that comes, goes or moves,
 * from the first time at which it differs. It compares the staged rows with the table's, so it comes before they are
 * written.
 */
final class TouchedFacts {

    private final KeysTable keys;
    private final KeyedFacts facts;
    private final StagingTable staged;
    private final Optional<DirectMends> direct;
    private final ScratchTable touched;

    /** Keeps the values in a scratch table of this name. */
    TouchedFacts(KeysTable keys, KeyedFacts facts, StagingTable staged, FactRules rules, String scratchName) {
        this.keys = keys;
        this.facts = facts;
        this.staged = staged;
        direct = DirectMends.of(keys, facts, rules);
        String query =
                "select %1$s, direct_key, min(differs_from) as differs_from from (%2$s) changed group by %1$s, direct_key"
                        .formatted(FactDialect.Field.names(facts.memberFields()), changedSpans());
        keys.dialect().execute(keys.dialect().planning(/* byIndex= */ true));
        touched = ScratchTable.create(keys.dialect(), scratchName, query, facts.memberFields());
    }

    /** The facts that need a lookup, once the changes are written. */
    List<FactScope> scopes() {
        return FactScope.joinedTo(touched, touched.of("direct_key") + " is null", facts);
    }

    /** The statements that mend the facts that are in no scope, since they need no lookup. They come first. */
    List<String> directUpdates() {
        return direct.map(mends -> mends.updates(
                        touched, "direct_key", facts.joinsTo(touched, touched.of("direct_key") + " is not null")))
                .orElse(List.of());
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
        String endsFreely = direct.map(mends -> mends.endsFreely(staged)).orElse("false");
        String directKey =
                direct.map(mends -> mends.keyIfUsual(staged, startsAlike)).orElse("nullif(0, 0)");
        return """
                select %s, %s as direct_key, %s as differs_from
                from %s cross join (select 0 as side union all select 1) sides
                where %s and (%s and (%s or %s)) is not true
                """.formatted(
                        facts.asMemberFields(part -> ofSide(part.column())),
                        directKey,
                        differsFrom,
                        pairs,
                        isAVersion,
                        startsAlike,
                        endsFreely,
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
