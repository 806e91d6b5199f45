package dev.hindsight.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.testing.Api;
import dev.hindsight.testing.Reply;
import dev.hindsight.testing.TestDatabase;
import dev.hindsight.testing.TestDimension;
import dev.hindsight.testing.TestService;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A declared target, whose id is its relation's name. */
record TestTarget(TestDimension dimension, TargetDatabase destination, String relation) {

    /** It runs targets only when asked, and reads pages of a few rows. */
    static final TestService SERVICE = TestService.start(TestDatabase.fresh(), settings());

    /** Skips the test if there is no such database. */
    TestTarget {
        destination.database();
    }

    static Map<String, String> settings() {
        Map<String, String> settings = TargetDatabase.settings();
        settings.put("hindsight.targets.poll-interval", "1h");
        settings.put("hindsight.tuning.page-bytes", "2KB");
        return settings;
    }

    static TestDimension cities() {
        return TestDimension.declare(SERVICE, "id:integer, city", "");
    }

    static TestTarget declare(TestDimension dimension, TargetDatabase destination, String relation) {
        var target = new TestTarget(dimension, destination, relation);
        dimension.api().put(target.path(), target.definition()).expect(201);
        return target;
    }

    static List<TestTarget> declareEach(TestDimension dimension, TargetDatabase destination) {
        return Stream.of("history", "current", "keys", "latest")
                .map(relation -> declare(dimension, destination, relation))
                .toList();
    }

    String path() {
        return "/targets/" + relation;
    }

    String table() {
        return destination.schema() + "." + tableName();
    }

    String tableName() {
        return dimension.name() + "_" + relation;
    }

    Map<String, String> definition() {
        return Map.of("connection", destination.connection(), "table", table(), "relation", relation);
    }

    JsonNode report() {
        return dimension.api().get(path()).ok();
    }

    String status() {
        return report().get("status").asString();
    }

    Reply run() {
        return dimension.api().post(path() + "/runs");
    }

    /** Runs it, and compares the table with its SQL relation. */
    void assertFollows() {
        assertThat(run().ok().get("status").asString()).isEqualTo("current");
        assertThat(rows()).as(relation).isEqualTo(relationRows());
    }

    /** Runs statements in the target's database, in which {@code $table} is the table. */
    void execute(String... statements) {
        Stream.of(statements)
                .forEach(sql -> destination.database().jdbc().sql(expand(sql)).update());
    }

    List<String> column(String sql) {
        return destination
                .database()
                .jdbc()
                .sql(expand(sql))
                .query(String.class)
                .list();
    }

    String expand(String sql) {
        return sql.replace("$table", table())
                .replace("$bookmarks", destination.schema() + ".hindsight_targets")
                .replace("$name", tableName());
    }

    /** As the target's own database records it. */
    List<String> recordedRevision() {
        return column("select revision from $bookmarks where table_name = '$name'");
    }

    List<String> rows() {
        return rows(destination.database(), table());
    }

    List<String> relationRows() {
        return rows(SERVICE.database(), "dimensions." + tableName());
    }

    private static List<String> rows(TestDatabase database, String table) {
        return database.jdbc().sql("select * from " + table).query(TestTarget::row).list().stream()
                .sorted()
                .toList();
    }

    private static String row(ResultSet row, int number) throws SQLException {
        ResultSetMetaData columns = row.getMetaData();
        Map<String, String> values = new TreeMap<>();
        for (int at = 1; at <= columns.getColumnCount(); at++) {
            values.put(
                    columns.getColumnName(at),
                    row.getString(at) == null ? "∅" : text(row, at, columns.getColumnTypeName(at)));
        }
        // The primary key of a hierarchy's table is not in the view.
        values.remove("_row_id");
        return values.toString();
    }

    private static String text(ResultSet row, int at, String type) throws SQLException {
        return switch (type.toLowerCase(Locale.ROOT)) {
            case "timestamptz" ->
                row.getObject(at, OffsetDateTime.class).toInstant().toString();
            case "datetime" ->
                row.getObject(at, LocalDateTime.class).toInstant(ZoneOffset.UTC).toString();
            case "numeric", "decimal" ->
                row.getBigDecimal(at).stripTrailingZeros().toPlainString();
            case "bool", "boolean" -> String.valueOf(row.getBoolean(at));
            case "jsonb" -> Api.json(row.getString(at)).toString();
            default -> row.getString(at);
        };
    }
}
