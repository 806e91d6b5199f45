package dev.hindsight.benchmark.measures;

import dev.hindsight.benchmark.harness.Bench;
import dev.hindsight.benchmark.harness.Customers;
import dev.hindsight.benchmark.harness.Database;
import dev.hindsight.benchmark.harness.Dimension;
import dev.hindsight.benchmark.harness.Extract;
import dev.hindsight.benchmark.harness.Results;
import dev.hindsight.benchmark.harness.Samples;
import dev.hindsight.benchmark.harness.Workload;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;

/** A target's daily update, against copying the whole table out and in again, into a table with no index. */
public record Targets(Bench bench) {

    private static final String TARGET = "hindsight_benchmark.target";
    private static final String COPY = "hindsight_benchmark.copied";

    public void measure() throws Exception {
        Database database = bench.database();
        Workload workload = bench.workload();
        var fill = new Samples();
        var updates = new Samples();
        var copies = new Samples();
        try (Dimension dimension = bench.dimension()) {
            bench.prepare(dimension, List.of(workload.full(1)));
            String path = "/" + dimension.name() + "/targets/mart";
            String relation = dimension.relation() + "_keys";
            bench.service().call("PUT", path, "application/json", """
                    {"connection": "%s", "table": "%s", "relation": "keys"}
                    """.formatted(Database.CONNECTION, TARGET));
            fill.time(() -> bench.service().call("POST", path + "/runs"));

            Customers source = workload.source();
            for (int day = 2; day < 2 + bench.options().repeats(); day++) {
                source.passDay();
                bench.prepare(
                        dimension, List.of(new Extract(Workload.scratch(source::writeAll), Extract.Mode.FULL, day)));
                database.settle(List.of(TARGET));
                double seconds = updates.time(() -> bench.service().call("POST", path + "/runs"));
                System.err.println("  Target, day " + day + ": " + Results.time(seconds));

                database.execute("CREATE TABLE " + COPY + " (LIKE " + TARGET + ")");
                copies.time(() -> copy(relation));
                Bench.requireSame("the target's rows", checksum(COPY), checksum(TARGET));
                database.execute("DROP TABLE " + COPY);
            }
        }
        bench.results().times("A target's daily update", updates, "COPY of the whole table", copies);
        bench.results().times("A target's first fill", fill, "COPY of the whole table", copies);
    }

    private void copy(String relation) throws IOException, SQLException {
        Path file = Bench.FOLDER.resolve("copied.csv");
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
            bench.database().copyOut("SELECT * FROM " + relation, out);
        }
        bench.database().copyIn(COPY, file);
        Files.delete(file);
    }

    private List<String> checksum(String table) {
        return bench.database().rows("SELECT count(*), sum(hashtextextended(t::text, 0)) FROM " + table + " t");
    }
}
