package dev.hindsight.benchmark.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** PostgreSQL's load generator, with prepared statements. It comes from the PATH, since the embedded server lacks it. */
public record Pgbench(Database database, int clients, Duration duration) {

    private static final Pattern RATE = Pattern.compile("(?m)^tps = ([\\d.]+)");

    public boolean isInstalled() throws InterruptedException {
        try {
            return new ProcessBuilder("pgbench", "--version").start().waitFor() == 0;
        } catch (IOException notFound) {
            return false;
        }
    }

    public double queriesPerSecond(String script) throws IOException, InterruptedException {
        Path file = Files.writeString(Bench.FOLDER.resolve("pgbench.sql"), script);
        var command = new ProcessBuilder(
                        "pgbench",
                        "--no-vacuum",
                        "--protocol=prepared",
                        "--client=" + clients,
                        "--jobs=" + Math.min(clients, Runtime.getRuntime().availableProcessors()),
                        "--time=" + duration.toSeconds(),
                        "--file=" + file)
                .redirectErrorStream(true);
        command.environment().putAll(database.libpqEnvironment());
        command.environment().put("PGOPTIONS", "-c search_path=hindsight_benchmark");
        Process process = command.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        Matcher rate = RATE.matcher(output);
        if (process.waitFor() != 0 || !rate.find()) {
            throw new IOException("pgbench failed: " + output);
        }
        return Double.parseDouble(rate.group(1));
    }
}
