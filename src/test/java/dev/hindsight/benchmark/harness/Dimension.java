package dev.hindsight.benchmark.harness;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import tools.jackson.databind.JsonNode;

/** A dimension of Hindsight with the key {@code id}, which usually holds the customers. */
public record Dimension(Service service, Database database, String name) implements Side {

    private static final String COLUMNS = """
            {"name": "id", "type": "integer"}, {"name": "name"}, {"name": "email"}, {"name": "city"},
            {"name": "country"}, {"name": "segment"}, {"name": "credit_limit", "type": "decimal"},
            {"name": "orders", "type": "integer"}, {"name": "active", "type": "boolean"},
            {"name": "born", "type": "date"}, {"name": "last_seen", "type": "timestamp"}
            """;

    /** The customers' columns as the entries of a definition's list, with these of Type 1. */
    public static String columnsOverwriting(List<String> overwritten) {
        String columns = COLUMNS;
        for (String column : overwritten) {
            columns = columns.replace("\"name\": \"" + column + "\"", "\"scdType\": 1, \"name\": \"" + column + "\"");
        }
        return columns;
    }

    /** Takes fields of the definition beyond its key and columns. There, {@code $name} stands for the dimension's own. */
    static Dimension create(Service service, Database database, String name, String settings, String columns)
            throws IOException {
        String definition =
                "{\"key\": [\"id\"], %s, \"columns\": [%s]}".formatted(settings.replace("$name", name), columns);
        service.call("PUT", "/" + name, "application/json", definition);
        return new Dimension(service, database, name);
    }

    @Override
    public void load(Extract extract) throws IOException {
        service.upload(loads(extract.mode(), extract.date()), extract.file());
    }

    /** Loads a CSV file with these parameters, and gives the report. */
    public JsonNode load(String parameters, Path file) throws IOException {
        return service.upload("/" + name + "/loads?" + parameters, file);
    }

    public void loadRow(String row, LocalDate date, int versionsAdded) throws IOException {
        var report =
                service.call("POST", loads(Extract.Mode.INCREMENTAL, date), "text/csv", Customers.HEADER + "\n" + row);
        Bench.requireSame(
                "the versions that a changed row adds",
                versionsAdded,
                report.at("/versions/added").intValue());
    }

    /** The path to post a load to. */
    public String loads(Extract.Mode mode, LocalDate date) {
        return "/" + name + "/loads?mode=" + mode.name().toLowerCase(Locale.ROOT) + "&effectiveAt=" + date;
    }

    public long latestLoad() throws IOException {
        return service.call("GET", "/" + name + "/loads?limit=1")
                .at("/items/0/id")
                .longValue();
    }

    public void revert(long load) throws IOException {
        service.call("POST", "/" + name + "/loads/" + load + "/revert");
    }

    public void readMember(int id, LocalDate asOf) throws IOException {
        service.call("GET", "/" + name + "/members/" + id + "?asOf=" + asOf);
    }

    @Override
    public void lookUp(Path facts, OutputStream keyed) throws IOException {
        lookUp("", facts, keyed);
    }

    /** Takes further parameters, each after its {@code &}. */
    public void lookUp(String parameters, Path facts, OutputStream keyed) throws IOException {
        service.exchange("/" + name + "/lookups?asOfColumn=sold_on" + parameters, facts, keyed);
    }

    @Override
    public String relation() {
        return "dimensions." + name;
    }

    @Override
    public List<String> tables() {
        // A partitioned table is left out, since its partitions hold its rows.
        List<String> tables = database.rows("""
                SELECT 'hindsight_store.' || quote_ident(relname)
                FROM pg_class JOIN hindsight.dimension d ON starts_with(relname, 'd' || d.id || '_')
                WHERE relnamespace = 'hindsight_store'::regnamespace AND relkind = 'r' AND d.name = '%s'
                ORDER BY 1
                """.formatted(name));
        if (tables.isEmpty()) {
            throw new IllegalStateException("Found no tables of " + name);
        }
        return tables;
    }

    /** For each sharded table and worker: its shards, its rows, and the fewest and most rows of a shard. */
    public List<String> rowsPerShard() {
        return tables().stream()
                .flatMap(table -> database.rows("""
                        WITH sharded AS (SELECT logicalrelid FROM pg_dist_partition WHERE logicalrelid = '%s'::regclass),
                        shard AS (
                            SELECT logicalrelid, nodename || ':' || nodeport AS node, result::bigint AS size
                            FROM sharded, run_command_on_placements(logicalrelid, 'SELECT count(*) FROM %%s'))
                        SELECT logicalrelid::text, node, count(*), sum(size), min(size), max(size)
                        FROM shard GROUP BY 1, 2 HAVING sum(size) > 0 ORDER BY 2
                        """.formatted(table)).stream())
                .toList();
    }

    @Override
    public void close() throws IOException {
        service.call("DELETE", "/" + name + "?confirm=" + name);
    }
}
