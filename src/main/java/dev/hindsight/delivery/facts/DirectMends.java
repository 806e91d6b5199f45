package dev.hindsight.delivery.facts;

import dev.hindsight.delivery.facts.sql.ScratchTable;
import dev.hindsight.delivery.jdbc.StagingTable;
import dev.hindsight.delivery.rows.RelationColumn;
import dev.hindsight.model.definition.SystemColumn;
import dev.hindsight.model.value.SurrogateKey;
import dev.hindsight.remote.DatabaseKind;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * The shortcut for the two usual changes, whose facts need no lookup. Every fact in the time of a new version gets its key, and a
 * fact that has the key of a version that was just deleted, and is dated after its end, gets -1.
 */
record DirectMends(KeysTable keys, KeyedFacts facts) {

    /** In MariaDB, a value that cannot be converted would fail a statement that writes. */
    static Optional<DirectMends> of(KeysTable keys, KeyedFacts facts, FactRules rules) {
        boolean applies = rules.mendsDirectly()
                && keys.dialect().session().kind() == DatabaseKind.POSTGRESQL
                && facts.namesItsMember()
                && !facts.mayBeAmbiguous();
        return applies ? Optional.of(new DirectMends(keys, facts)) : Optional.empty();
    }

    /**
     * A condition that a staged version whose start stays needs no attention. Only a delete leaves a gap, so any time that it gains or
     * loses without one is another changed version's too.
     */
    String endsFreely(StagingTable staged) {
        RelationColumn deletedAt = keys.columnOf(SystemColumn.DELETED_AT);
        return "(%s is null and %s is null)".formatted(keys.of("held", deletedAt), staged.valueOf(deletedAt));
    }

    /** A staged version's key if its change is one of the two, and otherwise null. After merges, a deleted member's facts may find its group. */
    String keyIfUsual(StagingTable staged, String startsAlike) {
        RelationColumn issued = keys.columnOf(SystemColumn.ISSUED_KEY);
        String isNew = keys.of("held", issued) + " is null and " + endsFreely(staged);
        String isNewlyDeleted = keys.hasHadMerges()
                ? "false"
                : startsAlike + " and " + keys.of("held", SystemColumn.DELETED_AT) + " is null";
        return "case when (%s) or (%s) then %s end".formatted(isNew, isNewlyDeleted, staged.valueOf(issued));
    }

    /**
     * The statements, for facts that these conditions join to a table of such changes. A member that was deleted may have come back, so
     * deletes go first.
     */
    List<String> updates(ScratchTable changes, String keyField, List<String> joins) {
        String time = facts.time().asValidity();
        String key = keys.of("version", SystemColumn.ISSUED_KEY);
        String deletedAt = keys.of("version", SystemColumn.DELETED_AT);
        String lasts = keys.hasNotEnded("version", time);
        String isLost = "%s is not null and %s = %s and %s is not true".formatted(deletedAt, facts.key(), key, lasts);
        String isGained = "%s is null and %s and %s and %s is not true"
                .formatted(
                        deletedAt,
                        keys.hasStarted("version", time),
                        lasts,
                        keys.dialect().same(facts.key(), key));
        BiFunction<String, String, Stream<String>> update = (value, condition) -> joins.stream()
                .map(join -> keys.dialect()
                        .update(
                                facts.table(),
                                facts.alias(),
                                facts.keyColumn(),
                                value,
                                changes.name() + ", " + keys.name() + " version",
                                String.join(
                                        " and ",
                                        join,
                                        key + " = " + changes.of(keyField),
                                        facts.isOpenToChange(),
                                        condition)));
        return Stream.concat(
                        update.apply(Long.toString(SurrogateKey.UNKNOWN.value()), isLost), update.apply(key, isGained))
                .toList();
    }
}
