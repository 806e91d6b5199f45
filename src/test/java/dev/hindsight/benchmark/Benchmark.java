package dev.hindsight.benchmark;

import dev.hindsight.benchmark.harness.Bench;
import dev.hindsight.benchmark.harness.Database;
import dev.hindsight.benchmark.harness.Dimension;
import dev.hindsight.benchmark.harness.Extract;
import dev.hindsight.benchmark.harness.Options;
import dev.hindsight.benchmark.harness.Results;
import dev.hindsight.benchmark.harness.Samples;
import dev.hindsight.benchmark.harness.Service;
import dev.hindsight.benchmark.harness.TypedTable;
import dev.hindsight.benchmark.harness.Workload;
import dev.hindsight.benchmark.measures.Changes;
import dev.hindsight.benchmark.measures.Clients;
import dev.hindsight.benchmark.measures.DailyLoads;
import dev.hindsight.benchmark.measures.DeepMember;
import dev.hindsight.benchmark.measures.Erasing;
import dev.hindsight.benchmark.measures.Events;
import dev.hindsight.benchmark.measures.Facts;
import dev.hindsight.benchmark.measures.Feeds;
import dev.hindsight.benchmark.measures.Forgetting;
import dev.hindsight.benchmark.measures.Formats;
import dev.hindsight.benchmark.measures.Imports;
import dev.hindsight.benchmark.measures.Lake;
import dev.hindsight.benchmark.measures.Latency;
import dev.hindsight.benchmark.measures.Loads;
import dev.hindsight.benchmark.measures.ManyDimensions;
import dev.hindsight.benchmark.measures.Mending;
import dev.hindsight.benchmark.measures.Merges;
import dev.hindsight.benchmark.measures.Nights;
import dev.hindsight.benchmark.measures.OverwrittenYear;
import dev.hindsight.benchmark.measures.Parquet;
import dev.hindsight.benchmark.measures.PeerLoads;
import dev.hindsight.benchmark.measures.References;
import dev.hindsight.benchmark.measures.Targets;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.springframework.boot.logging.LogLevel;
import org.springframework.boot.logging.LoggingSystem;

/** Runs the chosen measures. Progress goes to standard error and the results, as Markdown, to standard output. */
public final class Benchmark {
    private Benchmark() {}

    public static void main(String[] arguments) throws Exception {
        Options options;
        try {
            options = Options.parse(arguments);
        } catch (IllegalArgumentException misuse) {
            System.err.println(misuse.getMessage());
            System.exit(2);
            return;
        }
        LoggingSystem.get(Benchmark.class.getClassLoader()).setLogLevel(LoggingSystem.ROOT_LOGGER_NAME, LogLevel.WARN);
        Files.createDirectories(Bench.FOLDER);
        try (Database database = Database.open(options);
                Service service = new Service("service", database, options.jvmOptions())) {
            Bench bench = new Bench(options, database, service, new Results());
            System.err.println("warm-up");
            new Loads(bench).warmUp();
            for (String measure : options.measures()) {
                System.err.println(measure);
                double seconds = new Samples().time(() -> run(measure, bench));
                System.err.println(measure + " took " + Results.time(seconds));
            }
            String markdown = setting(bench) + "\n\n" + bench.results().markdown();
            Files.writeString(Bench.FOLDER.resolve("results.md"), markdown);
            System.out.print("\n" + markdown);
        }
    }

    private static void run(String measure, Bench bench) throws Exception {
        switch (measure) {
            case "loads" -> new PeerLoads(bench).measure();
            case "formats" -> new Formats(bench).measure();
            case "overwrites" -> new OverwrittenYear(bench).measure();
            case "deep" -> new DeepMember(bench).measure();
            case "clients" -> new Clients(bench).measure();
            case "changes" -> new Changes(bench).measure();
            case "nights" -> new Nights(bench).measure();
            case "import" -> new Imports(bench).measure();
            case "forgetting" -> new Forgetting(bench).measure();
            case "type-6" -> new Forgetting(bench).measureWithType6();
            case "erasing" -> new Erasing(bench).measure();
            case "parquet" -> new Parquet(bench).measure();
            case "feeds" -> new Feeds(bench).measure();
            case "events" -> new Events(bench).measure();
            case "references" -> new References(bench).measure();
            case "targets" -> new Targets(bench).measure();
            case "iceberg" -> new Lake(bench).measure();
            case "mending" -> new Mending(bench).measure();
            case "scale" -> new Loads(bench).thirtyfold();
            case "status" -> new ManyDimensions(bench).measure();
            case "latency" -> new Latency(bench).measure();
            case "year" -> {
                new DailyLoads(bench, Extract.Mode.FULL).measure();
                new DailyLoads(bench, Extract.Mode.INCREMENTAL).measure();
            }
            case "merges" -> {
                try (Dimension dimension = bench.dimension()) {
                    new Merges(bench, dimension).measure();
                }
            }
            case "facts" -> {
                Workload workload = bench.workload();
                List<Extract> extracts = List.of(workload.full(1), workload.full(2), workload.incremental());
                try (Dimension dimension = bench.dimension();
                        TypedTable typed = bench.typedTable()) {
                    bench.prepare(typed, extracts);
                    bench.prepare(dimension, extracts);
                    new Facts(bench, dimension, typed).measure();
                }
            }
            default -> throw new IllegalArgumentException(measure);
        }
    }

    private static String setting(Bench bench) throws IOException {
        Options options = bench.options();
        return "%s members, %s MB of CSV %s; medians of %d. PostgreSQL %s%s, Java %s, %d cores, %s %s."
                .formatted(
                        Results.count(options.members()),
                        Results.figure(Files.size(bench.workload().full(1).file()) / 1e6),
                        bench.workload().order(),
                        options.repeats(),
                        bench.database().rows("SHOW server_version").get(0),
                        bench.database().isCitus() ? " with Citus (the SQL side on its coordinator alone)" : "",
                        System.getProperty("java.version"),
                        Runtime.getRuntime().availableProcessors(),
                        System.getProperty("os.name"),
                        System.getProperty("os.arch"));
    }
}
