package dev.hindsight.delivery.jdbc;

import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.platform.StrictJson;
import dev.hindsight.remote.TableName;
import java.nio.charset.StandardCharsets;

/** A table in a target's database. In MariaDB, its schema is what that calls a database. */
public record QualifiedName(String schema, String name) {

    /** PostgreSQL would cut a longer name short, and so might mean another table. */
    private static final int MAX_NAME_BYTES = 63;

    /** Refuses the name of a table that no target can write, as far as the name alone shows that. */
    public static void check(String field, String table) {
        TableName name = TableName.parse(field, table);
        String given = "is " + Excerpt.quoted(table) + ", ";
        if (name.parts().size() > 2) {
            throw StrictJson.fault(
                    field, given + "and must be a table or schema.table. The connection's URL names the database");
        }
        if (name.parts().stream().anyMatch(part -> part.getBytes(StandardCharsets.UTF_8).length > MAX_NAME_BYTES)) {
            throw StrictJson.fault(
                    field, given + "and each of its parts can have at most " + MAX_NAME_BYTES + " bytes");
        }
        if (name.name().equalsIgnoreCase(BookmarkTable.NAME)) {
            throw StrictJson.fault(
                    field, given + "which is where Hindsight records each target's revision. Choose another name");
        }
    }

    QualifiedName beside(String otherName) {
        return new QualifiedName(schema, otherName);
    }

    @Override
    public String toString() {
        return schema + "." + name;
    }
}
