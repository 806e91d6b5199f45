package dev.hindsight.delivery.facts;

import dev.hindsight.delivery.facts.sql.FactDialect;
import dev.hindsight.delivery.facts.sql.ScratchTable;
import dev.hindsight.model.definition.SystemColumn;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.model.value.SurrogateKey;
import dev.hindsight.store.merge.Groups;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/**
 * What a lookup gives for the facts that may lack their right key, in a scratch table with one row for each member, time
 * and old key. Finding them writes no fact, so a run can count them, and refuse.
 */
final class Mends {

    private static final String TABLE = "hindsight_mend";
    private static final long UNKNOWN = SurrogateKey.UNKNOWN.value();
    private static final int EXAMPLES = 3;

    private final FactDialect dialect;
    private final KeysTable keys;
    private final KeyedFacts facts;
    private final ScratchTable table;

    private Mends(KeysTable keys, KeyedFacts facts) {
        this.dialect = keys.dialect();
        this.keys = keys;
        this.facts = facts;
        table = new ScratchTable(dialect, TABLE);
    }

    /** Looks up the suspects in a scope, and refuses a fact that matches members of several groups. */
    static Mends find(KeysTable keys, KeyedFacts facts, FactScope scope, Groups groups) {
        var mends = new Mends(keys, facts);
        List<FactDialect.Field> joinedBy = new ArrayList<>(facts.namesItsMember() ? facts.memberFields() : List.of());
        joinedBy.add(new FactDialect.Field("old_key", ColumnType.INTEGER));
        joinedBy.add(new FactDialect.Field("fact_time", ColumnType.TIMESTAMP));
        String query = "select suspect.*, (%s) as found_key from (%s) suspect"
                .formatted(mends.lookup(), new Suspects(keys, facts, scope).query());
        ScratchTable.create(keys.dialect(), TABLE, query, joinedBy);
        if (facts.mayBeAmbiguous()) {
            mends.refuseAmbiguous(
                    keys.hasHadMerges()
                            ? new GroupMatches(keys, facts, groups, mends.table).choose(mends.severalMatches())
                            : mends.withSeveralMatches());
        } else if (keys.hasHadMerges()) {
            new GroupMisses(keys, facts, groups, mends.table).lookUp();
        }
        return mends;
    }

    FactCounts counts() {
        return dialect.session()
                .list(
                        """
                select sum(case when found_key is not null and not (%1$s) then facts end),
                       sum(case when %1$s and %2$s then facts end),
                       sum(case when found_key is null then facts end)
                from %3$s
                """.formatted(hadAKey(), differs(), TABLE),
                        (row, number) -> new FactCounts(row.getLong(1), row.getLong(2), row.getLong(3)))
                .get(0);
    }

    /** Some of the changes to facts that had a key, in words. */
    String examplesOfRekeys() {
        return String.join(
                "; ",
                dialect.session()
                        .list(
                                "select old_key, %s, %s from %s where %s and %s order by 1, 2 limit %d"
                                        .formatted(
                                                dialect.text("fact_time", null),
                                                newKey(),
                                                TABLE,
                                                hadAKey(),
                                                differs(),
                                                EXAMPLES),
                                (row, number) -> "key %s at %s would become %s"
                                        .formatted(
                                                row.getString(1),
                                                Objects.requireNonNullElse(row.getString(2), "no time"),
                                                row.getString(3))));
    }

    /** Writes the keys that differ. Facts are found by their values, so one that changes meanwhile is left for the next run. */
    void apply() {
        List<ScratchTable.Comparison> comparisons =
                new ArrayList<>(facts.namesItsMember() ? facts.memberComparisons() : List.of());
        comparisons.add(ScratchTable.Comparison.plain("fact_time", facts.time().value()));
        // A whole day's facts may have null or -1, which statistics do not show. Searching those for each row would
        // take for ever.
        String oldKey = table.of("old_key");
        String hasOldKey = "%s%s = %s".formatted(facts.key(), facts.namesItsMember() ? " + 0" : "", oldKey);
        for (String join : table.joins(comparisons, differs() + " and " + oldKey + " is not null")) {
            dialect.execute(List.of(dialect.update(
                    facts.table(), facts.alias(), facts.keyColumn(), newKey(), TABLE, join + " and " + hasOldKey)));
        }
        for (String join : table.joins(comparisons, differs() + " and " + oldKey + " is null")) {
            dialect.execute(List.of(dialect.updateInOnePass(
                    facts.table(),
                    facts.alias(),
                    facts.keyColumn(),
                    newKey(),
                    TABLE,
                    join + " and " + facts.key() + " is null")));
        }
    }

    /** A query for a suspect's key. A member's version at a time is its last to have started, so the search stops there. */
    private String lookup() {
        String key = keys.of("version", SystemColumn.ISSUED_KEY);
        String valid = keys.hasNotEnded("version", "suspect.valid_at");
        return facts.mayBeAmbiguous()
                ? "select min(%s) %s and %s".formatted(key, startedVersions("suspect"), valid)
                : "select case when %s then %s end %s order by %s desc limit 1"
                        .formatted(valid, key, startedVersions("suspect"), keys.of("version", SystemColumn.VALID_FROM));
    }

    private String startedVersions(String suspect) {

        return "from %s version where %s and %s"
                .formatted(
                        keys.name(),
                        facts.areShownBy(keys, "version", facts.memberFieldsOf(suspect)),
                        keys.hasStarted("version", suspect + ".valid_at"));
    }

    /** A {@code from} and a {@code where} clause for the rows that several members match. */
    private String withSeveralMatches() {
        return "from %s where exists (select 1 %s and %s and %s <> %s)"
                .formatted(
                        TABLE,
                        startedVersions(TABLE),
                        keys.hasNotEnded("version", table.of("valid_at")),
                        keys.of("version", SystemColumn.ISSUED_KEY),
                        table.of("found_key"));
    }

    /** A query for every version that matches such a row. */
    private String severalMatches() {
        return """
                select %1$s, several.fact_time, %2$s as member_number
                from (select distinct %3$s, fact_time, valid_at %4$s) several join %5$s version on %6$s and %7$s and %8$s
                """.formatted(
                        String.join(", ", facts.memberFieldsOf("several")),
                        keys.of("version", SystemColumn.ISSUED_KEY),
                        FactDialect.Field.names(facts.memberFields()),
                        withSeveralMatches(),
                        keys.name(),
                        facts.areShownBy(keys, "version", facts.memberFieldsOf("several")),
                        keys.hasStarted("version", "several.valid_at"),
                        keys.hasNotEnded("version", "several.valid_at"));
    }

    /** @param rows a {@code from} and a {@code where} clause for the member's fields and {@code fact_time} */
    private void refuseAmbiguous(String rows) {
        String values = facts.memberFields().stream()
                .map(field -> dialect.text(field.name(), null))
                .collect(Collectors.joining(", ", "concat_ws(',', ", ")"));
        String query = "select %s, %s %s limit 1".formatted(values, dialect.text("fact_time", null), rows);
        List<String> ambiguous = dialect.session()
                .list(query, (row, number) -> Excerpt.quoted(row.getString(1)) + " at " + row.getString(2));
        if (!ambiguous.isEmpty()) {
            throw ErrorCode.AMBIGUOUS_MATCH.problem(
                    "Several members have the value %s, so a fact in %s has no one key. No row was written. If they are one thing, merge them. Otherwise mend the members, or match by more columns."
                            .formatted(ambiguous.get(0), facts.table().name()));
        }
    }

    private String newKey() {
        return "coalesce(%s, %s)"
                .formatted(table.of("found_key"), facts.namesItsMember() ? UNKNOWN : table.of("old_key"));
    }

    private String differs() {
        return dialect.same(table.of("old_key"), newKey()) + " is not true";
    }

    private static String hadAKey() {
        return "coalesce(old_key, %1$d) <> %1$d".formatted(UNKNOWN);
    }
}
