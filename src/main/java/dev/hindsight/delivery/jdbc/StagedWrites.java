package dev.hindsight.delivery.jdbc;

import dev.hindsight.delivery.rows.Extent;
import dev.hindsight.delivery.rows.RelationColumn;
import dev.hindsight.delivery.rows.RelationKind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The statements that make a table agree with what is staged. A row that agrees already is not written. */
final class StagedWrites {

    private final TargetDialect dialect;
    private final QualifiedName table;
    private final List<TargetColumn> columns;
    private final List<TargetColumn> values;
    private final String keptKey;
    private final String sameKey;

    StagedWrites(TargetDialect dialect, QualifiedName table, List<TargetColumn> columns) {
        this.dialect = dialect;
        this.table = table;
        this.columns = columns;
        TargetColumn key =
                TargetDialect.having(RelationColumn.Role.PRIMARY_KEY, columns).get(0);
        values = columns.stream().filter(column -> !column.equals(key)).toList();
        keptKey = "kept." + dialect.quote(key.name());
        sameKey = keptKey + " = " + dialect.staged(key);
    }

    /** Rows go before others come, so that a unique index of the user's never sees both. */
    List<String> of(RelationKind relation, Extent extent) {
        List<String> statements = new ArrayList<>(dialect.beforeWriting(table, extent));
        String unstaged = "not exists (select 1 from %s staged where %s)".formatted(dialect.staging(), sameKey);
        if (!relation.hasEveryKey()) {
            statements.add(
                    extent == Extent.WHOLE
                            ? dialect.delete(table, unstaged)
                            : dialect.deleteByStaging(table, sameKey + " and staged." + StagingTable.STAYS + " = 0"));
        } else if (extent == Extent.WHOLE) {
            // Only a restore of Hindsight's own database forgets a key. Facts may hold it, so its row stays.
            statements.add(empty(values.stream().map(TargetColumn::name).toList(), unstaged));
        }
        statements.add(update());
        statements.add(insert());
        return statements;
    }

    /** Sets the columns to null in every row. */
    String empty(List<String> names) {
        return empty(names, "1 = 1");
    }

    private String empty(List<String> names, String condition) {
        Map<String, String> nulls = new LinkedHashMap<>();
        names.forEach(name -> nulls.put(dialect.quote(name), "null"));
        String anyValue = nulls.keySet().stream()
                .map(name -> "kept." + name + " is not null")
                .collect(Collectors.joining(" or "));
        return dialect.update(table, nulls, condition + " and (" + anyValue + ")");
    }

    private String update() {
        Map<String, String> staged = new LinkedHashMap<>();
        values.forEach(column -> staged.put(dialect.quote(column.name()), dialect.staged(column)));
        return dialect.updateFromStaging(
                table, sameKey, staged, values.stream().map(dialect::differs).collect(Collectors.joining(" or ")));
    }

    private String insert() {
        return "insert into %1$s (%2$s) select %3$s from %4$s staged left join %1$s kept on %5$s where %6$s is null and staged.%7$s = 1"
                .formatted(
                        dialect.quote(table),
                        TargetDialect.commaSeparated(columns, column -> dialect.quote(column.name())),
                        TargetDialect.commaSeparated(columns, dialect::staged),
                        dialect.staging(),
                        sameKey,
                        keptKey,
                        StagingTable.STAYS);
    }
}
