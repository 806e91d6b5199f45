package dev.hindsight.benchmark.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * The built jar in a JVM of its own. It is called through the blocking HttpURLConnection, because HttpClient's threads
 * and small buffers would take processor time from the service.
 */
public final class Service implements AutoCloseable {
    /** The id of a connection to Iceberg tables in the folder below. */
    public static final String LAKE = "lake";

    public static final Path LAKE_FOLDER = Bench.FOLDER.resolve(LAKE);

    private final Path log;
    private final Process process;
    private final String url;

    public Service(String name, Database database, List<String> jvmOptions) throws IOException, InterruptedException {
        log = Bench.FOLDER.resolve(name + ".log");
        int port;
        try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = probe.getLocalPort();
        }
        url = "http://127.0.0.1:" + port + "/api/v1/dimensions";
        List<String> command = new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/java", "-Xmx512m"));
        command.addAll(jvmOptions);
        command.addAll(List.of("-jar", "target/hindsight.jar", "--server.port=" + port));
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
        builder.environment().keySet().removeIf(variable -> variable.startsWith("HINDSIGHT_KEYS_"));
        builder.environment().putAll(database.serviceEnvironment());
        builder.environment()
                .put(
                        "HINDSIGHT_CONNECTIONS_LAKE_URL",
                        "iceberg:" + LAKE_FOLDER.toAbsolutePath().toUri());
        builder.environment().put("HINDSIGHT_CONNECTIONS_LAKE_WRITABLE", "true");
        process = builder.start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
        awaitStart();
    }

    private void awaitStart() throws IOException, InterruptedException {
        while (true) {
            try {
                call("GET", "");
                return;
            } catch (ConnectException notYet) {
                if (!process.isAlive()) {
                    throw new IOException("The service did not start: see " + log, notYet);
                }
                Thread.sleep(200);
            }
        }
    }

    public JsonNode call(String method, String path) throws IOException {
        return json(open(method, path));
    }

    public JsonNode call(String method, String path, String mediaType, String body) throws IOException {
        byte[] bytes = body.getBytes(UTF_8);
        return json(send(open(method, path), mediaType, new ByteArrayInputStream(bytes), bytes.length));
    }

    public JsonNode upload(String path, Path csv) throws IOException {
        return upload(path, "text/csv", csv);
    }

    public JsonNode upload(String path, String mediaType, Path file) throws IOException {
        return json(send(open("POST", path), mediaType, Files.newInputStream(file), Files.size(file)));
    }

    public JsonNode uploadGzipped(String path, Path csv) throws IOException {
        HttpURLConnection request = open("POST", path);
        request.setRequestProperty("Content-Encoding", "gzip");
        return json(send(request, "text/csv", Files.newInputStream(csv), Files.size(csv)));
    }

    public void download(String path, OutputStream answer) throws IOException {
        receive(open("GET", path), answer);
    }

    void exchange(String path, Path csv, OutputStream answer) throws IOException {
        HttpURLConnection request = open("POST", path);
        request.setRequestProperty("Accept", "text/csv");
        receive(send(request, "text/csv", Files.newInputStream(csv), Files.size(csv)), answer);
    }

    /** The sum of a metric's values, whatever their labels. */
    public double metric(String name) throws IOException {
        URL metrics = address("").resolve("/actuator/prometheus").toURL();
        var text = new ByteArrayOutputStream();
        receive((HttpURLConnection) metrics.openConnection(Proxy.NO_PROXY), text);
        return text.toString(UTF_8)
                .lines()
                .filter(line -> line.startsWith(name + "{"))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .reduce(Double::sum)
                .orElseThrow(() -> new IOException("The service has no metric " + name));
    }

    public JsonNode status() throws IOException {
        return json((HttpURLConnection) address("").resolve("status").toURL().openConnection(Proxy.NO_PROXY));
    }

    public URI address(String path) {
        return URI.create(url + path);
    }

    private HttpURLConnection open(String method, String path) throws IOException {
        var request = (HttpURLConnection) address(path).toURL().openConnection(Proxy.NO_PROXY);
        request.setRequestMethod(method);
        request.setRequestProperty("Accept", "application/json");
        return request;
    }

    private static HttpURLConnection send(HttpURLConnection request, String mediaType, InputStream body, long length)
            throws IOException {
        request.setRequestProperty("Content-Type", mediaType);
        request.setDoOutput(true);
        request.setFixedLengthStreamingMode(length);
        try (body;
                OutputStream out = request.getOutputStream()) {
            // transferTo would make a system call for every 8 KB.
            byte[] buffer = new byte[(int) Math.min(length, 1 << 18)];
            for (int count = body.read(buffer); count > 0; count = body.read(buffer)) {
                out.write(buffer, 0, count);
            }
        }
        return request;
    }

    private static JsonNode json(HttpURLConnection request) throws IOException {
        ByteArrayOutputStream answer = new ByteArrayOutputStream();
        receive(request, answer);
        return JsonMapper.shared().readTree(answer.toByteArray());
    }

    private static void receive(HttpURLConnection request, OutputStream answer) throws IOException {
        if (request.getResponseCode() >= 300) {
            InputStream problem = request.getErrorStream();
            throw new IOException(request.getURL() + " answered " + request.getResponseCode() + " "
                    + (problem == null ? "" : new String(problem.readAllBytes(), UTF_8)));
        }
        try (InputStream in = request.getInputStream()) {
            in.transferTo(answer);
        }
    }

    /** Waits for the end, by which a flight recording is on disk. */
    @Override
    public void close() {
        process.destroy();
        process.onExit().join();
    }
}
