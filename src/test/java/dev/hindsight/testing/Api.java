package dev.hindsight.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * An immutable HTTP client: each option gives a new one.
 *
 * <pre>{@code
 * api.param("mode", "full").type("text/csv").post("/api/v1/dimensions/city/loads", "id\n1\n").expect(201);
 * }</pre>
 *
 * A body is sent as it is if it is text, bytes or a {@link BodyPublisher}, and otherwise as JSON.
 */
public final class Api {

    /** Keeps decimals exact. */
    public static final JsonMapper JSON = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
            .build();

    private static final HttpClient HTTP = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();

    private final String base;
    private final String query;
    private final Map<String, String> headers;

    private Api(String base, String query, Map<String, String> headers) {
        this.base = base;
        this.query = query;
        this.headers = headers;
    }

    public static Api at(String url) {
        return new Api(url, "", Map.of());
    }

    /** Parses JSON as replies are parsed, to compare them with. */
    public static JsonNode json(String text) {
        return JSON.readTree(text);
    }

    /** Percent-encodes a path segment or a parameter. */
    public static String encode(Object value) {
        return URLEncoder.encode(value.toString(), UTF_8).replace("+", "%20");
    }

    /** A client whose paths start with this one. */
    public Api under(String path) {
        return new Api(base + path, query, headers);
    }

    /** Adds a query parameter, unless the value is null. */
    public Api param(String name, @Nullable Object value) {
        return value == null ? this : new Api(base, query + "&" + encode(name) + "=" + encode(value), headers);
    }

    public Api header(String name, String value) {
        var more = new HashMap<>(headers);
        more.put(name, value);
        return new Api(base, query, more);
    }

    /** The body's media type, which is otherwise JSON. */
    public Api type(String mediaType) {
        return header("Content-Type", mediaType);
    }

    public Api accept(String mediaType) {
        return header("Accept", mediaType);
    }

    public Api key(String apiKey) {
        return header("Authorization", "Bearer " + apiKey);
    }

    public Reply get(String path) {
        return send("GET", path, null);
    }

    public Reply delete(String path) {
        return send("DELETE", path, null);
    }

    public Reply post(String path) {
        return send("POST", path, null);
    }

    public Reply post(String path, Object body) {
        return send("POST", path, body);
    }

    public Reply put(String path, Object body) {
        return send("PUT", path, body);
    }

    /** The path must be encoded already, and may have a query. */
    public Reply send(String method, String path, @Nullable Object body) {
        return reply(exchange(method, path, body));
    }

    /** The bytes that a GET answers with, which must succeed. */
    public byte[] download(String path) {
        return bytes(exchange("GET", path, null));
    }

    /** The same for a POST. */
    public byte[] download(String path, Object body) {
        return bytes(exchange("POST", path, body));
    }

    private static byte[] bytes(HttpResponse<byte[]> response) {
        reply(response).expect(200);
        return response.body();
    }

    private static Reply reply(HttpResponse<byte[]> response) {
        return new Reply(response.statusCode(), response.headers(), new String(response.body(), UTF_8));
    }

    private HttpResponse<byte[]> exchange(String method, String path, @Nullable Object body) {
        String url = base + path + (path.contains("?") ? query : query.replaceFirst("&", "?"));
        var request = HttpRequest.newBuilder(URI.create(url))
                .timeout(Duration.ofMinutes(5))
                .method(method, publisher(body));
        if (body != null) {
            request.setHeader("Content-Type", "application/json");
        }
        headers.forEach(request::setHeader);
        try {
            return HTTP.send(request.build(), BodyHandlers.ofByteArray());
        } catch (IOException failure) {
            throw new UncheckedIOException(method + " " + url, failure);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(method + " " + url, interrupted);
        }
    }

    private static BodyPublisher publisher(@Nullable Object body) {
        if (body == null) {
            return BodyPublishers.noBody();
        }
        if (body instanceof BodyPublisher publisher) {
            return publisher;
        }
        if (body instanceof byte[] bytes) {
            return BodyPublishers.ofByteArray(bytes);
        }
        return BodyPublishers.ofString(body instanceof String text ? text : JSON.writeValueAsString(body));
    }
}
