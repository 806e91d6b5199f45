package dev.hindsight.delivery.facts;

import dev.hindsight.delivery.facts.sql.FactDialect;
import dev.hindsight.delivery.facts.sql.FactTable;
import dev.hindsight.delivery.jdbc.QualifiedName;
import dev.hindsight.delivery.jdbc.TargetSession;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.remote.TableName;
import java.util.List;

/** The tables that a target lists, as a run finds them before it locks or writes anything. */
public final class FactTables {

    private final List<FactTable> tables;

    /** Refuses a table that is missing. The session must be in its connection's own schema still. */
    public FactTables(TargetSession session, List<FactListing> listings) {
        tables = listings.stream()
                .map(listing -> find(FactDialect.of(session), session.qualify(TableName.parse(listing.table()))))
                .toList();
    }

    /** The tables that the run must have to itself. Two partitions of one table count as that table. */
    public List<QualifiedName> roots() {
        return tables.stream().map(FactTable::root).toList();
    }

    FactTable get(int position) {
        return tables.get(position);
    }

    private static FactTable find(FactDialect dialect, QualifiedName name) {
        QualifiedName root = dialect.rootOf(name)
                .orElseThrow(
                        () -> ErrorCode.INVALID_DEFINITION.problem(
                                "The target lists facts in " + name
                                        + ", and its connection sees no such table. Check the name, its letter case and the account's rights. A view, or a table without transactions, cannot be mended."));
        return new FactTable(name, root, dialect.columnsOf(name), dialect.indexesOf(name));
    }
}
