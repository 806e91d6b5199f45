package dev.hindsight.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.hindsight.HindsightApplication;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.springframework.util.unit.DataSize;

/** The service in a JVM of its own, for tests that kill it. */
public final class ServiceProcess implements AutoCloseable {

    private static final Pattern STARTED = Pattern.compile("(?s)Tomcat started on port (\\d+).*Started Hindsight");

    private final Process process;
    private final Path folder;

    private ServiceProcess(Process process, Path folder) {
        this.process = process;
        this.folder = folder;
    }

    /**
     * Starts it and waits until it serves.
     *
     * @param folder where it runs: gets its log, its temporary files and any embedded database
     * @param settings such as {@link TestDatabase#settings()}; without those, it runs its embedded database
     */
    public static ServiceProcess start(Path folder, Map<String, String> settings) {
        return launch(folder, settings).awaitServing();
    }

    /** Starts it without waiting. */
    public static ServiceProcess launch(Path folder, Map<String, String> settings) {
        return launch(folder, settings, DataSize.ofMegabytes(512));
    }

    public static ServiceProcess launch(Path folder, Map<String, String> settings, DataSize heap) {
        var all = new HashMap<>(Map.of("server.port", "0"));
        all.putAll(settings);
        try {
            // Under root, an embedded database runs as another account.
            Files.createDirectories(folder).toFile().setExecutable(true, false);
            var command = new ArrayList<>(List.of(
                    Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                    "-Xmx" + heap.toBytes(),
                    // Starts sooner, and these tests time nothing.
                    "-XX:TieredStopAtLevel=1",
                    "-Daws.disableEc2Metadata=true",
                    "-Duser.timezone=" + System.getProperty("user.timezone", "UTC"),
                    "-Djava.io.tmpdir=" + Files.createDirectories(folder.resolve("tmp")),
                    HindsightApplication.class.getName()));
            command.addAll(List.of(TestService.arguments(all)));
            var builder = new ProcessBuilder(command)
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(folder.resolve("service.log").toFile());
            builder.environment().keySet().removeIf(name -> name.matches("(HINDSIGHT|SPRING|SERVER)_.*"));
            builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
            var service = new ServiceProcess(builder.start(), folder);
            AtExit.run(service);
            return service;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    public ServiceProcess awaitServing() {
        await().until(() -> port().isPresent() || !process.isAlive());
        assertThat(port()).as("the port in%n%s", log()).isPresent();
        // The start goes on after its line in the log.
        await().untilAsserted(() -> api().get("/actuator/health/readiness").expect(200));
        return this;
    }

    public String url() {
        return "http://127.0.0.1:" + port().orElseThrow();
    }

    public Api api() {
        return Api.at(url());
    }

    /** Its {@code java.io.tmpdir}. */
    public Path temporaryFolder() {
        return folder.resolve("tmp");
    }

    public String log() {
        try {
            return new String(Files.readAllBytes(folder.resolve("service.log")), UTF_8);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** As {@code kill -9} does. An embedded database lives on, until the next service in this folder takes it over. */
    public void kill() {
        process.destroyForcibly();
        awaitExit();
    }

    /** Gives the exit status. */
    public int awaitExit() {
        return process.onExit().orTimeout(3, MINUTES).join().exitValue();
    }

    /** Shuts it down gracefully. */
    @Override
    public void close() {
        process.destroy();
        awaitExit();
    }

    private Optional<String> port() {
        return STARTED.matcher(log()).results().findFirst().map(match -> match.group(1));
    }
}
