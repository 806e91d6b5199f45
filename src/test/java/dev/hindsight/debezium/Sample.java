package dev.hindsight.debezium;

import java.util.List;

/**
 * A column of the source table, with a value that is written to it and what a dimension in Oslo must then show.
 *
 * @param type of the dimension's column
 * @param literal in the source's SQL
 */
record Sample(String name, String sqlType, String type, String literal, String shown) {

    /** From lines of the other components, between bars. */
    static List<Sample> table(String lines) {
        List<String[]> rows =
                lines.lines().map(line -> line.split(" *\\| *", -1)).toList();
        return rows.stream()
                .map(row -> new Sample("c" + rows.indexOf(row), row[0], row[1], row[2], row[3]))
                .toList();
    }
}
