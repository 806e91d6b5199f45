package dev.hindsight.maintenance;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.testing.TestDatabase;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** Every row of every table of a database as text, in which {@code bytea} is hex. */
record DatabaseDump(Map<String, String> tables) {

    static DatabaseDump of(TestDatabase database) {
        try (var connection =
                new SingleConnectionDataSource(database.url(), database.username(), database.password(), true)) {
            JdbcClient jdbc = JdbcClient.create(connection);
            Map<String, String> tables = new TreeMap<>();
            jdbc.sql("""
                            select oid::regclass::text from pg_class
                            where relkind in ('r', 'm') and relnamespace::regnamespace::text !~ '^(pg_|information_schema)'
                            """)
                    .query(String.class)
                    .list()
                    .forEach(table -> tables.put(
                            table,
                            jdbc.sql("select coalesce(string_agg(t::text, ' '), '') from " + table + " t")
                                    .query(String.class)
                                    .single()));
            return new DatabaseDump(tables);
        }
    }

    /** The tables that hold the text, a dimension's own without its number. A number is also sought as keys and values encode it. */
    List<String> holding(String text) {
        Stream.Builder<byte[]> encodings = Stream.<byte[]>builder().add(text.getBytes(UTF_8));
        if (text.matches("\\d+")) {
            long number = Long.parseLong(text);
            encodings.add(new ByteWriter().int64(number ^ Long.MIN_VALUE).drain());
            encodings.add(new ByteWriter().int64(number).drain());
            encodings.add(new ByteWriter().varint(number).drain());
        }
        List<String> forms = Stream.concat(Stream.of(text), encodings.build().map(HexFormat.of()::formatHex))
                .toList();
        return tables.keySet().stream()
                .filter(table -> forms.stream().anyMatch(tables.get(table)::contains))
                .map(table -> table.replaceFirst("^.*\\.(d\\d+_)?", ""))
                .toList();
    }

    /** Each place where the text is, to explain a failure. */
    String around(String text) {
        return Pattern.compile(".{0,120}" + Pattern.quote(text) + ".{0,40}")
                .matcher(String.join("\n", tables.values()))
                .results()
                .map(MatchResult::group)
                .collect(Collectors.joining("\n", text + ":\n", ""));
    }
}
