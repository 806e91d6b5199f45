package dev.hindsight.benchmark;

import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Loads and exports as Parquet, against the same rows as CSV. */
record Parquet(Bench bench) {

    private static final String MEDIA_TYPE = "application/vnd.apache.parquet";

    /** One format's timings. */
    private record Timings(Samples firstLoad, Samples dailyLoad, Samples export) {
        Timings() {
            this(new Samples(), new Samples(), new Samples());
        }
    }

    void measure() throws Exception {
        Extract first = bench.workload().full(1);
        Extract second = bench.workload().full(2);
        Path firstTwin = twinOf(first);
        Path secondTwin = twinOf(second);
        var csv = new Timings();
        var parquet = new Timings();
        // The round before the first warms up what only Parquet and exports use.
        for (int repeat = -1; repeat < bench.options().repeats(); repeat++) {
            String fromCsv = run("csv", "text/csv", first.file(), second.file(), repeat < 0 ? new Timings() : csv);
            String fromParquet =
                    run("parquet", MEDIA_TYPE, firstTwin, secondTwin, repeat < 0 ? new Timings() : parquet);
            Bench.requireSame("the history from Parquet", fromCsv, fromParquet);
        }
        bench.results().times("First load as Parquet", parquet.firstLoad(), "CSV", csv.firstLoad(), 1);
        bench.results().times("Daily full load as Parquet", parquet.dailyLoad(), "CSV", csv.dailyLoad(), 1);
        bench.results().times("Export of every version as Parquet", parquet.export(), "CSV", csv.export(), 1);
    }

    /** Gives a checksum of the history. */
    private String run(String format, String mediaType, Path first, Path second, Timings timings) throws Exception {
        try (Dimension dimension = bench.dimension()) {
            String loads = "/" + dimension.name() + "/loads?mode=full&effectiveAt=";
            bench.time(
                    timings.firstLoad(),
                    dimension,
                    format + ", day 1",
                    () -> bench.service().upload(loads + Extract.dateOf(1), mediaType, first));
            bench.time(
                    timings.dailyLoad(),
                    dimension,
                    format + ", day 2",
                    () -> bench.service().upload(loads + Extract.dateOf(2), mediaType, second));
            String export = "/" + dimension.name() + "/versions?format=" + format;
            bench.time(
                    timings.export(),
                    dimension,
                    format + ", export",
                    () -> bench.service().download(export, OutputStream.nullOutputStream()));
            return bench.history(dimension);
        }
    }

    /** The extract's rows as Parquet, in key order. */
    private Path twinOf(Extract extract) throws Exception {
        Path twin = Benchmark.FOLDER.resolve(extract.file().getFileName() + ".parquet");
        try (Dimension dimension = bench.dimension();
                OutputStream out = Files.newOutputStream(twin)) {
            dimension.load(extract);
            bench.service()
                    .download("/" + dimension.name() + "/members?format=parquet&select=" + Customers.HEADER, out);
        }
        return twin;
    }
}
