package dev.hindsight.debezium;

import static java.util.stream.Collectors.joining;

import dev.hindsight.testing.TestDatabase;
import java.net.URI;
import java.util.List;
import java.util.Map;

/**
 * A database whose log Debezium reads. Each of its tables has an {@code id}, an {@code edit} that no two writes share, a
 * large {@code essay} and the samples. Triggers note in {@code audit} each state that a row takes, in order.
 */
interface SourceDatabase {

    TestDatabase login();

    List<String> tables();

    List<Sample> samples();

    /** Whether the table's log repeats the large values that an update leaves alone. */
    boolean logsWholeRows(String table);

    /** A table's name as the connector's settings have it. */
    String qualified(String table);

    /** The number tells apart the connectors that read at once. */
    Map<String, String> connectorSettings(int number);

    default String columns(String largeText) {
        return "id int PRIMARY KEY, edit bigint NOT NULL, essay " + largeText + ", "
                + samples().stream().map(s -> s.name() + " " + s.sqlType()).collect(joining(", "));
    }

    default URI address() {
        return URI.create(login().url().substring("jdbc:".length()));
    }

    default void execute(String sql) {
        login().jdbc().sql(sql).update();
    }
}
