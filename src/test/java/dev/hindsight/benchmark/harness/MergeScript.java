package dev.hindsight.benchmark.harness;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The hand-written merge of the relation {@code stage} into a history table, in SQL that both peers understand. */
record MergeScript(String table, Extract extract) {

    private static final List<String> VERSIONED = Stream.of(Customers.HEADER.split(",", -1))
            .filter(column -> !Customers.OVERWRITTEN.contains(column))
            .toList();

    /** With nothing to compare with, the first day needs no join. */
    String insertAll() {
        return filled("INSERT INTO {table} ({columns}, valid_from) SELECT {columns}, '{date}' FROM stage");
    }

    /** The query for the relation {@code change}. A member that is gone has no id there. */
    String findChanges() {
        return filled("""
                SELECT CASE WHEN {versioned differ} THEN d.surrogate_key END AS closes, {versioned differ} AS opens, s.*
                FROM stage s {join} JOIN (SELECT * FROM {table} WHERE valid_to = '9999-12-31') d ON d.id = s.id
                WHERE {versioned differ} OR {overwritten differ}
                """);
    }

    /** One statement both closes and overwrites, so that no version is written twice. */
    String applyChanges() {
        String closeGone = """
                UPDATE {table} SET valid_to = '{date}' FROM change s WHERE surrogate_key = closes AND s.id IS NULL;
                """;
        return filled((extract.mode() == Extract.Mode.FULL ? closeGone : "") + """
                UPDATE {table} AS d
                SET {overwrite}, valid_to = CASE WHEN d.surrogate_key = s.closes THEN DATE '{date}' ELSE d.valid_to END
                FROM change s
                WHERE d.id = s.id AND (d.surrogate_key = s.closes OR {overwritten differ});

                INSERT INTO {table} ({columns}, valid_from)
                SELECT {columns}, '{date}' FROM change WHERE opens AND id IS NOT NULL
                """);
    }

    private String filled(String sql) {
        return sql.replace("{table}", table)
                .replace("{join}", extract.mode() == Extract.Mode.FULL ? "FULL" : "LEFT")
                .replace("{date}", extract.date().toString())
                .replace("{columns}", Customers.HEADER)
                .replace("{versioned differ}", differ(VERSIONED))
                .replace("{overwritten differ}", differ(Customers.OVERWRITTEN))
                .replace("{overwrite}", each(Customers.OVERWRITTEN, "%1$s = s.%1$s", ", "));
    }

    private static String differ(List<String> columns) {
        return "(" + each(columns, "s.%1$s IS DISTINCT FROM d.%1$s", " OR ") + ")";
    }

    private static String each(List<String> columns, String template, String separator) {
        return columns.stream().map(template::formatted).collect(Collectors.joining(separator));
    }
}
