package dev.hindsight.benchmark.measures;

import dev.hindsight.benchmark.harness.Bench;
import dev.hindsight.benchmark.harness.Dimension;
import dev.hindsight.benchmark.harness.Samples;
import dev.hindsight.benchmark.harness.Service;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.iceberg.TableMetadataParser;
import org.springframework.util.FileSystemUtils;
import tools.jackson.databind.JsonNode;

/** Runs of Iceberg targets in a folder, against a Parquet export of the same versions. */
public record Lake(Bench bench) {

    public void measure() throws Exception {
        var exports = new Samples();
        Map<String, Samples> runs = new TreeMap<>(Map.of("history", new Samples(), "keys", new Samples()));
        try (Dimension dimension = bench.dimension()) {
            bench.prepare(
                    dimension,
                    List.of(bench.workload().full(1), bench.workload().full(2)));
            String path = "/" + dimension.name();
            for (String relation : runs.keySet()) {
                bench.service().call("PUT", path + "/targets/" + relation, "application/json", """
                        {"connection": "%s", "table": "mart.%s", "relation": "%2$s"}
                        """.formatted(
                                Service.LAKE, relation));
                bench.service().call("POST", path + "/targets/" + relation + "/runs");
            }
            for (int repeat = 0; repeat < bench.options().repeats(); repeat++) {
                bench.time(
                        exports,
                        dimension,
                        "export",
                        () -> bench.service()
                                .download(path + "/versions?format=parquet", OutputStream.nullOutputStream()));
                for (Map.Entry<String, Samples> run : runs.entrySet()) {
                    bench.time(
                            run.getValue(),
                            dimension,
                            run.getKey(),
                            () -> bench.service()
                                    .call("POST", path + "/targets/" + run.getKey() + "/runs?rebuild=true"));
                }
            }
            Bench.requireSame(
                    "the table's rows",
                    bench.versions(dimension),
                    rowsOf(bench.service().call("GET", path + "/targets/history")));
        } finally {
            FileSystemUtils.deleteRecursively(Service.LAKE_FOLDER);
        }
        runs.forEach((relation, samples) -> bench.results()
                .times("A run of an Iceberg target of " + relation, samples, "a Parquet export", exports));
    }

    private static long rowsOf(JsonNode target) throws IOException {
        String metadata = Files.readString(
                Path.of(target.get("metadataLocation").asString().substring("file://".length())));
        return Long.parseLong(TableMetadataParser.fromJson(metadata)
                .currentSnapshot()
                .summary()
                .get("total-records"));
    }
}
