package dev.hindsight.delivery.facts;

import dev.hindsight.delivery.facts.sql.FactDialect;
import dev.hindsight.delivery.facts.sql.ScratchTable;
import dev.hindsight.delivery.rows.RelationColumn;
import dev.hindsight.model.definition.SystemColumn;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The facts that may lack their right key. Among all facts nearly all have it, and the row of a fact's own key shows
 * that with one cheap join, however long its member's history is. In any other scope nearly all are wrong, so none is spared its lookup.
 */
record Suspects(KeysTable keys, KeyedFacts facts, FactScope scope) {

    private static final String SHARED = "hindsight_shared";

    /** A query with one row for each member, time and old key, and the number of its facts. */
    String query() {
        FactDialect dialect = keys.dialect();
        String time = facts.time().asValidity();
        boolean checksKeys = scope.equals(FactScope.ALL);
        String tables = dialect.session().quote(facts.table().name()) + " " + facts.alias();
        if (checksKeys || !facts.namesItsMember()) {
            tables += " left join %s held on %s = %s"
                    .formatted(
                            keys.name(),
                            keys.of("held", SystemColumn.ISSUED_KEY),
                            dialect.whole(facts.keyColumn(), facts.key()));
        }
        String isRight = checksKeys ? fitsItsKey(time) : "false";
        // A key that fits is not yet right if another member has the same values.
        if (checksKeys && facts.mayBeAmbiguous()) {
            ScratchTable shared = sharedValues();
            tables += " left join %s on %s"
                    .formatted(SHARED, facts.areShownBy(keys, "held", facts.memberFieldsOf(SHARED)));
            isRight += " and " + shared.of(facts.memberFields().get(0).name()) + " is null";
        }

        return """
                select %s, %s as old_key, %s as fact_time, %s as valid_at, count(*) as facts
                from %s%s
                where %s and %s and (%s) is not true
                group by %s
                """.formatted(
                        facts.asMemberFields(MemberPart::value),
                        facts.key(),
                        facts.time().value(),
                        time,
                        tables,
                        scope.joined(),
                        scope.condition(),
                        facts.isOpenToChange(),
                        isRight,
                        IntStream.rangeClosed(1, facts.member().size() + 3)
                                .mapToObj(String::valueOf)
                                .collect(Collectors.joining(", ")));
    }

    private String fitsItsKey(String time) {
        List<String> values = facts.member().stream().map(MemberPart::value).toList();
        return String.join(
                " and ",
                facts.namesItsMember() ? facts.areShownBy(keys, "held", values) : "true",
                keys.hasStarted("held", time),
                keys.isBeforeShownEnd("held", time));
    }

    /** The values that more than one member has shown, at whatever time. */
    private ScratchTable sharedValues() {
        List<RelationColumn> key = keys.businessKey();
        String member = IntStream.range(0, key.size())
                .mapToObj(part -> keys.of("version", key.get(part)) + " as key_" + part)
                .collect(Collectors.joining(", "));
        String shown = "select distinct %s, %s from %s version where %s"
                .formatted(
                        facts.asMemberFields(part -> keys.of("version", part.column())),
                        member,
                        keys.name(),
                        keys.isAVersion("version"));
        return ScratchTable.create(
                keys.dialect(),
                SHARED,
                "select %1$s from (%2$s) shown group by %1$s having count(*) > 1"
                        .formatted(FactDialect.Field.names(facts.memberFields()), shown),
                facts.memberFields());
    }
}
