package dev.hindsight.benchmark.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;

/** What every measure works with. */
public record Bench(Options options, Database database, Service service, Results results) {

    /** Where the benchmark keeps its files, its database and its results. */
    public static final Path FOLDER = Path.of("target", "benchmark");

    public Workload workload() {
        return workload(options.members());
    }

    public Workload workload(int members) {
        return new Workload(members, options.shuffled());
    }

    public Dimension dimension() throws IOException {
        return dimension("\"grain\": \"day\"");
    }

    /** Takes fields of the definition beyond its key and columns. */
    public Dimension dimension(String settings) throws IOException {
        return dimension(settings, Customers.OVERWRITTEN);
    }

    public Dimension dimension(String settings, List<String> overwritten) throws IOException {
        return dimensionOf(Dimension.columnsOverwriting(overwritten), settings);
    }

    /** Takes the entries of the definition's list of columns, and its fields beyond those and the key. */
    public Dimension dimensionOf(String columns, String settings) throws IOException {
        return Dimension.create(service, database, freshName(), settings, columns);
    }

    public TypedTable typedTable() {
        return TypedTable.create(database, freshName());
    }

    private static String freshName() {
        return "benchmark_" + UUID.randomUUID().toString().substring(0, 8);
    }

    /** Loads without timing. */
    public void prepare(Side side, List<Extract> extracts) throws IOException, SQLException {
        for (Extract extract : extracts) {
            side.load(extract);
            database.settle(side.tables());
        }
    }

    public void timeLoad(Samples samples, Side side, Extract extract) throws Exception {
        time(samples, side, "day " + extract.day(), () -> side.load(extract));
    }

    public void timeLoad(Samples samples, DuckDb duck, Extract extract) throws Exception {
        double seconds = samples.time(() -> duck.load(extract));
        System.err.println("  DuckDB, day " + extract.day() + ": " + Results.time(seconds));
        duck.settle();
    }

    /** Times work that writes, and leaves the database at rest for whatever is timed next. */
    public void time(Samples samples, Side side, String what, Samples.Work work) throws Exception {
        double seconds = samples.time(work);
        System.err.println("  " + side.getClass().getSimpleName() + ", " + what + ": " + Results.time(seconds));
        database.settle(side.tables());
    }

    /** The number of versions and a checksum of them all, without their surrogate keys. */
    public String history(Side side) {
        return history(side.relation());
    }

    public String history(DuckDb duck) throws IOException, SQLException {
        Path file = FOLDER.resolve("duckdb.csv");
        duck.export(file);
        database.execute("CREATE TEMP TABLE duck (" + TypedTable.COLUMNS + ", valid_from date, valid_to date)");
        database.copyIn("duck", file);
        String history = history("duck");
        database.execute("DROP TABLE duck");
        Files.delete(file);
        return history;
    }

    private String history(String relation) {
        return database.rows("""
                        SELECT count(*), sum(hashtextextended(ROW(
                            id, name, email, city, country, segment, trim_scale(credit_limit), orders, active, born,
                            extract(epoch FROM last_seen), valid_from, valid_to)::text, 0))
                        FROM %s
                        """.formatted(relation)).get(0);
    }

    public long versions(Side side) {
        return database.number("SELECT count(*) FROM " + side.relation());
    }

    /** Every version of the file's members must show the last_seen that the file has. */
    public void requireOverwritten(Side side, Path csv) throws IOException, SQLException {
        database.execute("CREATE TEMP TABLE latest (" + TypedTable.COLUMNS + ")");
        database.copyIn("latest", csv);
        long stale = database.number("""
                SELECT count(*) FROM latest LEFT JOIN %s d USING (id) WHERE d.last_seen IS DISTINCT FROM latest.last_seen
                """.formatted(side.relation()));
        database.execute("DROP TABLE latest");
        requireSame("the versions with an old last_seen", 0L, stale);
    }

    public static void requireSame(String what, Object expected, Object actual) {
        if (!expected.equals(actual)) {
            throw new IllegalStateException("Wrong result for " + what + ": " + actual + " instead of " + expected);
        }
    }
}
