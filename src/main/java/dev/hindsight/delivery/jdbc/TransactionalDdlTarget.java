package dev.hindsight.delivery.jdbc;

import dev.hindsight.delivery.rows.RelationColumn;
import dev.hindsight.remote.DatabaseKind;
import java.util.ArrayList;
import java.util.List;

/** A database whose DDL is part of the transaction, so that a table can be made by several statements. */
abstract sealed class TransactionalDdlTarget extends TargetDialect permits PostgresTarget, SqlServerTarget {

    TransactionalDdlTarget(DatabaseKind kind) {
        super(kind);
    }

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
        statements.add(createIndex(table, columns, mark));
        return statements;
    }

    @Override
    final List<String> alter(
            QualifiedName table,
            Alteration alteration,
            List<TargetColumn> columns,
            String mark,
            boolean usesOtherTables) {
        String alter = "alter table " + quote(table) + " ";
        List<String> statements = new ArrayList<>();
        if (alteration.needsNewIndex()) {
            statements.add("drop index if exists " + index(table, mark + "_key"));
        }
        alteration.dropped().forEach(column -> statements.add(alter + "drop column " + quote(column.name())));
        alteration.renames().forEach(names -> statements.add(rename(table, names.getKey(), names.getValue())));
        alteration.changed().stream()
                .filter(Alteration.Change::retypes)
                .forEach(change -> statements.add(alter + "alter column " + retype(change.to())));
        for (TargetColumn column : alteration.added()) {
            statements.add(alter + "add " + declaration(column));
            statements.add(label(table, column));
        }
        if (alteration.needsNewIndex()) {
            statements.add(createIndex(table, columns, mark));
        }
        return statements;
    }

    /** What follows the columns in {@code create table}. */
    String tableOptions() {
        return "";
    }

    abstract String rename(QualifiedName table, String from, String to);

    /** What follows {@code alter column}, to give the column its new type. */
    abstract String retype(TargetColumn column);

    /** The table's index of this name, as {@code drop index} takes it. */
    abstract String index(QualifiedName table, String name);

    final String declaration(TargetColumn column) {
        return quote(column.name()) + " " + column.sqlType()
                + (column.is(RelationColumn.Role.PRIMARY_KEY) ? " not null" : " null");
    }

    /** A statement that stores the column's {@link TargetColumn#label} with it. */
    abstract String label(QualifiedName table, TargetColumn column);

    private String createIndex(QualifiedName table, List<TargetColumn> columns, String mark) {
        return "create index %s on %s (%s)"
                .formatted(
                        quote(mark + "_key"),
                        quote(table),
                        commaSeparated(having(RelationColumn.Role.INDEXED, columns), column -> quote(column.name())));
    }
}
