package dev.hindsight.input.debezium;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The table that a change event is about. Its database and its schema are empty where the event names none. */
public record SourceTable(String database, String schema, String name) {

    /** Each name that chooses this table in {@code table=}: bare, or qualified by its schema, its database or both. */
    public List<String> names() {
        return Stream.of(name, joined(schema, name), joined(database, name), qualifiedName())
                .distinct()
                .toList();
    }

    public String qualifiedName() {
        return joined(database, schema, name);
    }

    private static String joined(String... parts) {
        return Stream.of(parts).filter(part -> !part.isEmpty()).collect(Collectors.joining("."));
    }
}
