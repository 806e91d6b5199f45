package dev.hindsight.memory;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.testing.Api;
import dev.hindsight.testing.Reply;
import dev.hindsight.testing.TestDimension;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.time.LocalDate;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/** A dimension by the day, whose rows are generated and whose answers may be too large to keep. */
record LargeDimension(String url) {

    /** @param columns as for {@link TestDimension#definition} */
    static LargeDimension declare(String serviceUrl, String columns) {
        var dimension = unused(serviceUrl + "/api/v1/dimensions/");
        dimension.redefine(columns).expect(201);
        return dimension;
    }

    /** A dimension with the key {@code id}, a {@code parent} that refers to this one as {@code up}, and these columns. */
    LargeDimension declareChild(String columns) {
        int nameStart = url.lastIndexOf('/') + 1;
        var child = unused(url.substring(0, nameStart));
        String reference = "'references': [{'name': 'up', 'dimension': '%s', 'columns': ['parent']}]"
                .formatted(url.substring(nameStart));
        child.api()
                .put("", TestDimension.definition("id:integer, parent:integer, " + columns, reference))
                .expect(201);
        return child;
    }

    private static LargeDimension unused(String dimensionsUrl) {
        return new LargeDimension(
                dimensionsUrl + "t_" + UUID.randomUUID().toString().substring(0, 8));
    }

    static String csv(String header, int rows, IntFunction<String> row) {
        return IntStream.range(0, rows).mapToObj(row).collect(Collectors.joining("\n", header + "\n", "\n"));
    }

    static LocalDate day(int number) {
        return LocalDate.of(1950, 1, 1).plusDays(number);
    }

    Api api() {
        return Api.at(url);
    }

    Reply redefine(String columns) {
        return api().put("?allowLoss=true", TestDimension.definition(columns, ""));
    }

    Reply post(String query, Object csv) {
        return api().type("text/csv").post("/loads?" + query, csv);
    }

    JsonNode load(String query, Object csv) {
        return post(query, csv).expect(201).json();
    }

    JsonNode revert(JsonNode report) {
        return api().post("/loads/" + report.get("id") + "/revert").ok();
    }

    void assertConsistent() {
        assertThat(api().post("/verify").ok().get("consistent").booleanValue()).isTrue();
    }

    /** Returns once the answer has begun. The service then waits for the caller to read on. */
    InputStream startGet(String path, String accept) throws IOException {
        return open(path, accept).getInputStream();
    }

    InputStream startLookup(String query, String facts) throws IOException {
        HttpURLConnection request = open("/lookups?" + query, "application/x-ndjson");
        request.setRequestProperty("Content-Type", "text/csv");
        request.setDoOutput(true);
        request.getOutputStream().write(facts.getBytes(UTF_8));
        return request.getInputStream();
    }

    private HttpURLConnection open(String path, String accept) throws IOException {
        var request = (HttpURLConnection) URI.create(url + path).toURL().openConnection(Proxy.NO_PROXY);
        request.setRequestProperty("Accept", accept);
        return request;
    }
}
