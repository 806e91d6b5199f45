package dev.hindsight.benchmark.measures;

import dev.hindsight.benchmark.harness.Bench;
import dev.hindsight.benchmark.harness.Database;
import dev.hindsight.benchmark.harness.Dimension;
import dev.hindsight.benchmark.harness.Extract;
import dev.hindsight.benchmark.harness.Samples;
import dev.hindsight.benchmark.harness.TypedTable;
import dev.hindsight.benchmark.harness.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;

/** Daily full loads that arrive in other ways, each in a dimension of its own, against SQL on the CSV file. */
public record Formats(Bench bench) {

    private static final String SOURCE = "hindsight_benchmark.source";

    /** Does what is not timed, such as writing the file, and gives the load itself. */
    private interface Delivery {
        Samples.Work prepare(Dimension dimension, Extract extract) throws Exception;
    }

    private record Route(String title, Dimension dimension, Delivery delivery, Samples days) {
        Route(String title, Dimension dimension, Delivery delivery) {
            this(title, dimension, delivery, new Samples());
        }
    }

    public void measure() throws Exception {
        try (TypedTable typed = bench.typedTable();
                Dimension ofCsv = bench.dimension();
                Dimension ofGzip = bench.dimension();
                Dimension ofParquet = bench.dimension();
                Dimension ofSource = bench.dimension()) {
            bench.service().call("PUT", "/" + ofSource.name() + "/source", "application/json", """
                    {"connection": "%s", "table": "%s", "mode": "full"}
                    """.formatted(
                            Database.CONNECTION, SOURCE));
            compare(
                    typed,
                    List.of(
                            new Route("as CSV", ofCsv, (dimension, extract) -> () -> dimension.load(extract)),
                            new Route("as gzipped CSV", ofGzip, this::gzipped),
                            new Route("as Parquet", ofParquet, this::parquet),
                            new Route("pulled from PostgreSQL", ofSource, this::pulled)));
        }
        bench.database().execute("DROP TABLE " + SOURCE);
    }

    private void compare(TypedTable typed, List<Route> routes) throws Exception {
        var sql = new Samples();
        for (int day = 1; day <= 1 + bench.options().repeats(); day++) {
            Extract extract = bench.workload().full(day);
            bench.timeLoad(day == 1 ? new Samples() : sql, typed, extract);
            for (Route route : routes) {
                bench.time(
                        day == 1 ? new Samples() : route.days(),
                        route.dimension(),
                        "day " + day + " " + route.title(),
                        route.delivery().prepare(route.dimension(), extract));
            }
        }
        String history = bench.history(typed);
        for (Route route : routes) {
            Bench.requireSame("the history " + route.title(), history, bench.history(route.dimension()));
            bench.results().times("Daily full load " + route.title(), route.days(), "SQL on CSV", sql);
            bench.results().times("The slowest of those days", route.days().slowest(), "SQL on CSV", sql.median());
        }
    }

    private Samples.Work gzipped(Dimension dimension, Extract extract) throws IOException {
        Path file = Workload.gzipped(extract);
        return () -> bench.service().uploadGzipped(dimension.loads(extract.mode(), extract.date()), file);
    }

    private Samples.Work parquet(Dimension dimension, Extract extract) throws IOException {
        Path file = Workload.asParquet(extract);
        return () -> bench.service().upload(dimension.loads(extract.mode(), extract.date()), Parquet.MEDIA_TYPE, file);
    }

    private Samples.Work pulled(Dimension dimension, Extract extract) throws IOException, SQLException {
        Database database = bench.database();
        database.execute(
                "DROP TABLE IF EXISTS %1$s; CREATE UNLOGGED TABLE %1$s (%2$s)".formatted(SOURCE, TypedTable.COLUMNS));
        database.copyIn(SOURCE, extract.file());
        database.execute("ALTER TABLE " + SOURCE + " ADD PRIMARY KEY (id)");
        database.settle(List.of(SOURCE));
        return () ->
                bench.service().call("POST", "/" + dimension.name() + "/source/runs?businessDate=" + extract.date());
    }
}
