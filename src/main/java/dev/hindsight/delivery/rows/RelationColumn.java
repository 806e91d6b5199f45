package dev.hindsight.delivery.rows;

import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.SystemColumn;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.output.FlatColumn;
import dev.hindsight.store.VersionLayout;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * One column of the relation that a target holds.
 *
 * @param identity stays the same when the name changes, and is its name in the staging table
 */
public record RelationColumn(String identity, String name, ColumnType type, Role role) {

    public enum Role {
        PRIMARY_KEY,
        /** The business key and the version's start, by which a member is found as of a date. */
        INDEXED,
        PLAIN
    }

    /** The columns of a relation of versions in order, without the attributes that the target does not get. */
    static List<RelationColumn> of(
            RelationKind relation, Definition definition, Predicate<Column> delivered, Instant now) {
        Set<String> withheld = definition.cells().stream()
                .filter(cell -> !delivered.test(cell.column()))
                .map(VersionLayout::identityOf)
                .collect(Collectors.toSet());
        SystemColumn primary = relation.hasEveryKey() ? SystemColumn.ISSUED_KEY : SystemColumn.SURROGATE_KEY;
        List<RelationColumn> columns = new ArrayList<>();
        if (relation.hasEveryKey()) {
            columns.add(new RelationColumn(
                    primary.defaultName(), definition.nameOf(primary), ColumnType.INTEGER, Role.PRIMARY_KEY));
        }
        for (FlatColumn flat : FlatColumn.at(definition, now)) {
            if (withheld.contains(flat.identity())) {
                continue;
            }
            boolean indexed = definition.key().contains(flat.name()) || flat.is(SystemColumn.VALID_FROM);
            Role role = flat.is(primary) ? Role.PRIMARY_KEY : indexed ? Role.INDEXED : Role.PLAIN;
            columns.add(new RelationColumn(flat.identity(), flat.name(), flat.type(), role));
        }
        return columns;
    }
}
