package dev.hindsight.cli.client;

import dev.hindsight.cli.terminal.ProgressBar;
import dev.hindsight.cli.terminal.Terminal;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The service's API. A request that does not succeed ends in a {@link Refusal}, or in a plain failure. */
public final class Service {

    private static final int PAGE_SIZE = 200;
    private static final Duration POLL_INTERVAL = Duration.ofSeconds(1);

    private final Endpoint endpoint;
    private final Transport transport;
    private final Terminal terminal;

    public Service(Endpoint endpoint, Patience patience, Terminal terminal, Consumer<String> warnings) {
        this.endpoint = endpoint;
        this.transport = new Transport(endpoint, patience, warnings);
        this.terminal = terminal;
    }

    public ObjectNode get(Address address) {
        return transport.send(endpoint.request(address).build(), this::json);
    }

    public Optional<ObjectNode> find(Address address) {
        try {
            return Optional.of(get(address));
        } catch (Refusal refusal) {
            if (refusal.is("not-found")) {
                return Optional.empty();
            }
            throw refusal;
        }
    }

    public ObjectNode await(Address address, Predicate<JsonNode> condition) {
        ObjectNode answer = get(address);
        while (!condition.test(answer)) {
            Transport.pause(POLL_INTERVAL);
            answer = get(address);
        }
        return answer;
    }

    /** A list's items. The first page is fetched now, and each further one when it is reached. */
    public Stream<JsonNode> items(Address list) {
        Address pages = list.with("limit", PAGE_SIZE);
        return Stream.iterate(
                        Optional.of(get(pages)),
                        Optional::isPresent,
                        page -> page.filter(last -> last.hasNonNull("next"))
                                .map(last -> get(
                                        pages.with("cursor", last.get("next").asString()))))
                .flatMap(page -> page.orElseThrow().path("items").valueStream());
    }

    public ObjectNode put(Address address, JsonNode body) {
        return sendJson("PUT", address, body);
    }

    public ObjectNode post(Address address, JsonNode body) {
        return sendJson("POST", address, body);
    }

    public ObjectNode post(Address address) {
        return transport.send(
                endpoint.request(address).POST(BodyPublishers.noBody()).build(), this::json);
    }

    /** Starts a source's run, under an idempotency key that keeps a retry from making a second load. */
    public ObjectNode pull(Address runs) {
        return transport.send(
                endpoint.request(runs)
                        .header("Idempotency-Key", "cli-" + UUID.randomUUID())
                        .POST(BodyPublishers.noBody())
                        .build(),
                this::json);
    }

    /** What is gone already counts as deleted, since an earlier try may have done that. */
    public void delete(Address address) {
        try {
            transport.send(endpoint.request(address).DELETE().build(), HttpResponse::statusCode);
        } catch (Refusal refusal) {
            if (!refusal.is("not-found")) {
                throw refusal;
            }
        }
    }

    /** Sends files in a request that may be repeated, and so needs no idempotency key. */
    public ObjectNode postFiles(Address address, List<InputFile> files) {
        return send(endpoint.request(address), files, this::json);
    }

    public ObjectNode load(Address address, InputFile file, String idempotencyKey) {
        return send(endpoint.request(address).header("Idempotency-Key", idempotencyKey), List.of(file), this::json);
    }

    public OutputFile.Written download(Address address, OutputFile output) {
        return transport.send(
                endpoint.request(address).header("Accept", output.mediaType()).build(), answer -> save(answer, output));
    }

    /** Sends one file, and saves the answer as another. */
    public OutputFile.Written convert(Address address, InputFile file, OutputFile output) {
        return send(
                endpoint.request(address).header("Accept", output.mediaType()),
                List.of(file),
                answer -> save(answer, output));
    }

    private ObjectNode sendJson(String method, Address address, JsonNode body) {
        return transport.send(
                endpoint.request(address)
                        .header("Content-Type", "application/json")
                        .method(method, BodyPublishers.ofString(body.toString()))
                        .build(),
                this::json);
    }

    /** The files are streamed as a form. */
    private <T> T send(HttpRequest.Builder request, List<InputFile> files, Transport.Receiver<T> receiver) {
        String boundary = UUID.randomUUID().toString();
        long total = files.stream().mapToLong(InputFile::size).sum();
        try (ProgressBar progress = terminal.progress(files.get(0).name())) {
            List<BodyPublisher> form = new ArrayList<>();
            long offset = 0;
            for (InputFile file : files) {
                long before = offset;
                form.add(BodyPublishers.ofString("--" + boundary + "\r\n" + file.partHeaders() + "\r\n"));
                form.add(file.content(sent -> {
                    transport.noteActivity();
                    progress.sent(before + sent, total);
                }));
                form.add(BodyPublishers.ofString("\r\n"));
                offset += file.size();
            }
            form.add(BodyPublishers.ofString("--" + boundary + "--\r\n"));
            return transport.send(
                    request.header("Content-Type", "multipart/form-data; boundary=" + boundary)
                            .POST(BodyPublishers.concat(form.toArray(BodyPublisher[]::new)))
                            .build(),
                    receiver);
        }
    }

    private ObjectNode json(HttpResponse<InputStream> answer) throws IOException {
        if (Json.read(answer.body().readAllBytes()) instanceof ObjectNode object) {
            return object;
        }
        throw transport.notTheService(answer);
    }

    private OutputFile.Written save(HttpResponse<InputStream> answer, OutputFile output) throws IOException {
        // A proxy's sign-in page comes with status 200 too, and must not be saved as the export.
        long revision = answer.headers()
                .firstValueAsLong("Hindsight-Revision")
                .orElseThrow(() -> transport.notTheService(answer));
        try (ProgressBar progress = terminal.progress(output.path().toString())) {
            return new OutputFile.Written(output.path(), output.replaceWith(answer.body(), progress), revision);
        }
    }
}
