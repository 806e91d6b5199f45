package dev.hindsight.delivery.jdbc;

import dev.hindsight.delivery.rows.RelationColumn;
import java.util.ArrayList;
import java.util.List;

/** A database whose DDL is part of the transaction, so that a table can be made by several statements. */
abstract sealed class TransactionalDdlTarget extends TargetDialect permits PostgresTarget, SqlServerTarget {

    @Override
    final List<String> create(QualifiedName table, List<TargetColumn> columns, String mark) {
        List<String> statements = new ArrayList<>();
        statements.add("create table %s (%s, constraint %s primary key (%s)) %s"
                .formatted(
                        quote(table),
                        commaSeparated(columns, this::declaration),
                        quote(mark),
                        primaryKey(columns),
                        tableOptions()));
        columns.forEach(column -> statements.add(label(table, column)));
        statements.add(index(table, columns, mark));
        return statements;
    }

    /** What follows the columns in {@code create table}. */
    String tableOptions() {
        return "";
    }

    abstract String declaration(TargetColumn column);

    /** A statement that stores the column's {@link TargetColumn#label} with it. */
    abstract String label(QualifiedName table, TargetColumn column);

    final String index(QualifiedName table, List<TargetColumn> columns, String mark) {
        return "create index %s on %s (%s)"
                .formatted(
                        quote(mark + "_key"),
                        quote(table),
                        commaSeparated(having(RelationColumn.Role.INDEXED, columns), column -> quote(column.name())));
    }
}
