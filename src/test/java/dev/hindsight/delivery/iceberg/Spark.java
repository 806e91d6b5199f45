package dev.hindsight.delivery.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.testing.Api;
import dev.hindsight.testing.OutsideProgram;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** Spark SQL in a JVM of its own, on loopback. */
final class Spark implements AutoCloseable {

    private final Path log;
    private final Process process;
    private final PrintWriter statements;
    private final BufferedReader answers;

    /** It starts in the background, and the first statement waits for that. */
    Spark(Path scratch, Map<String, String> settings) throws IOException {
        List<String> arguments = new ArrayList<>(List.of(
                "-Xmx1g",
                "--add-opens=java.base/java.nio=ALL-UNNAMED",
                "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
                "--add-opens=java.base/java.lang.invoke=ALL-UNNAMED",
                "--add-opens=java.base/java.util=ALL-UNNAMED",
                "-Djava.io.tmpdir=" + scratch,
                "-Daws.region=us-east-1",
                // The tests' S3 server refuses the SDK's trailing checksums.
                "-Daws.requestChecksumCalculation=when_required",
                "-Dspark.master=local[1]",
                "-Dspark.ui.enabled=false",
                "-Dspark.sql.shuffle.partitions=1",
                "-Dspark.sql.warehouse.dir=" + scratch.resolve("warehouse"),
                "-Dspark.sql.session.timeZone=UTC",
                "-Dspark.sql.datetime.java8API.enabled=true",
                // A table is opened by its location through this catalog, which by default needs Hive.
                "-Dspark.sql.catalog.default_iceberg=org.apache.iceberg.spark.SparkCatalog",
                "-Dspark.sql.catalog.default_iceberg.type=hadoop",
                "-Dspark.sql.catalog.default_iceberg.warehouse=" + scratch,
                "-Dspark.sql.extensions=org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions"));
        settings.forEach((name, value) -> arguments.add("-D" + name + "=" + value));
        arguments.add("src/test/programs/spark/SparkSql.java");
        log = scratch.resolve("spark.log");
        ProcessBuilder java = new OutsideProgram("spark").java(arguments).redirectError(log.toFile());
        java.environment().putAll(Map.of("SPARK_LOCAL_IP", "127.0.0.1", "SPARK_LOCAL_HOSTNAME", "127.0.0.1"));
        process = java.start();
        statements = new PrintWriter(process.outputWriter(UTF_8), true);
        answers = process.inputReader(UTF_8);
    }

    /** The rows of a statement that must succeed, each with {@code " | "} between its values. */
    List<String> run(String statement) {
        try {
            statements.println(statement.replace('\n', ' '));
            String line = answers.readLine();
            if (line == null) {
                throw new AssertionError("Spark has ended:\n" + Files.readString(log));
            }
            JsonNode answer = Api.json(line);
            assertThat(answer.path("failure").asString("")).as(statement).isEmpty();
            return answer.get("rows").valueStream().map(JsonNode::asString).toList();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Opens a table with no catalog, and gives its name in statements. */
    String open(String metadataLocation) {
        run(metadataLocation);
        return "opened";
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
