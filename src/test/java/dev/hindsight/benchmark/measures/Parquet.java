package dev.hindsight.benchmark.measures;

import dev.hindsight.benchmark.harness.Bench;
import dev.hindsight.benchmark.harness.Dimension;
import dev.hindsight.benchmark.harness.Extract;
import dev.hindsight.benchmark.harness.Samples;
import dev.hindsight.benchmark.harness.Workload;
import java.io.OutputStream;
import java.nio.file.Path;

/** A first load and an export as Parquet, against the same rows as CSV. {@link Formats} has the daily load. */
public record Parquet(Bench bench) {

    static final String MEDIA_TYPE = "application/vnd.apache.parquet";

    /** One format's timings. */
    private record Timings(Samples firstLoad, Samples export) {
        Timings() {
            this(new Samples(), new Samples());
        }
    }

    public void measure() throws Exception {
        Extract first = bench.workload().full(1);
        Path twin = Workload.asParquet(first);
        var csv = new Timings();
        var parquet = new Timings();
        // The round before the first warms up what only Parquet and exports use.
        for (int repeat = -1; repeat < bench.options().repeats(); repeat++) {
            String fromCsv = run("csv", "text/csv", first.file(), repeat < 0 ? new Timings() : csv);
            String fromParquet = run("parquet", MEDIA_TYPE, twin, repeat < 0 ? new Timings() : parquet);
            Bench.requireSame("the history from Parquet", fromCsv, fromParquet);
        }
        bench.results().times("First load as Parquet", parquet.firstLoad(), "CSV", csv.firstLoad());
        bench.results().times("Export of every version as Parquet", parquet.export(), "CSV", csv.export());
    }

    /** Gives a checksum of the history. */
    private String run(String format, String mediaType, Path file, Timings timings) throws Exception {
        try (Dimension dimension = bench.dimension()) {
            String loads = dimension.loads(Extract.Mode.FULL, Extract.dateOf(1));
            bench.time(
                    timings.firstLoad(),
                    dimension,
                    format + ", day 1",
                    () -> bench.service().upload(loads, mediaType, file));
            String export = "/" + dimension.name() + "/versions?format=" + format;
            bench.time(
                    timings.export(),
                    dimension,
                    format + ", export",
                    () -> bench.service().download(export, OutputStream.nullOutputStream()));
            return bench.history(dimension);
        }
    }
}
