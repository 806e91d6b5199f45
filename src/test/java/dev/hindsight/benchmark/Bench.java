package dev.hindsight.benchmark;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;

/** What every measure works with. */
record Bench(Options options, Database database, Service service, Results results) {

    Workload workload() {
        return workload(options.members());
    }

    Workload workload(int members) {
        return new Workload(members, options.shuffled());
    }

    Dimension dimension() throws IOException {
        return dimension("\"grain\": \"day\"");
    }

    /** Takes fields of the definition beyond its key and columns. */
    Dimension dimension(String settings) throws IOException {
        return Dimension.create(service, database, freshName(), settings);
    }

    TypedTable typedTable() {
        return TypedTable.create(database, freshName());
    }

    private static String freshName() {
        return "benchmark_" + UUID.randomUUID().toString().substring(0, 8);
    }

    /** Loads without timing. */
    void prepare(Side side, List<Extract> extracts) throws IOException, SQLException {
        for (Extract extract : extracts) {
            side.load(extract);
            database.settle(side.tables());
        }
    }

    void timeLoad(Samples samples, Side side, Extract extract) throws Exception {
        time(samples, side, "day " + extract.day(), () -> side.load(extract));
    }

    /** Times work that writes, and leaves the database at rest for whatever is timed next. */
    void time(Samples samples, Side side, String what, Samples.Work work) throws Exception {
        double seconds = samples.time(work);
        System.err.println("  " + side.getClass().getSimpleName() + ", " + what + ": " + Results.time(seconds));
        database.settle(side.tables());
    }

    /** The number of versions and a checksum of them all, without their surrogate keys. */
    String history(Side side) {
        return database.rows("""
                        SELECT count(*), sum(hashtextextended(ROW(
                            id, name, email, city, country, segment, trim_scale(credit_limit), orders, active, born,
                            extract(epoch FROM last_seen), valid_from, valid_to)::text, 0))
                        FROM %s
                        """.formatted(side.relation())).get(0);
    }

    long versions(Side side) {
        return database.number("SELECT count(*) FROM " + side.relation());
    }

    static void requireSame(String what, Object expected, Object actual) {
        if (!expected.equals(actual)) {
            throw new IllegalStateException("Wrong result for " + what + ": " + actual + " instead of " + expected);
        }
    }
}
