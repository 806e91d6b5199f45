package dev.hindsight.random.play;

import dev.hindsight.testing.Api;
import dev.hindsight.testing.Reply;
import dev.hindsight.testing.TestService;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.springframework.jdbc.core.JdbcTemplate;
import tools.jackson.databind.JsonNode;

/** A dimension of the real service, and a transcript of the requests that may have changed it. */
final class Remote {
    private final String prefix;
    private final String name;
    private final StringBuilder transcript;
    private TestService service;
    private Api api;

    /** The first dimension of a new star. */
    Remote(TestService service) {
        this(service, "random_" + UUID.randomUUID().toString().substring(0, 8) + "_", 0, new StringBuilder());
    }

    private Remote(TestService service, String prefix, int dimension, StringBuilder transcript) {
        this.prefix = prefix;
        this.transcript = transcript;
        name = nameOf(dimension);
        use(service);
    }

    /** A dimension of the same star, with the same transcript. */
    Remote at(int dimension) {
        return new Remote(service, prefix, dimension, transcript);
    }

    String name() {
        return name;
    }

    TestService service() {
        return service;
    }

    String nameOf(int dimension) {
        return prefix + dimension;
    }

    /** Sends the following requests to this instance. All instances have one database. */
    void use(TestService instance) {
        service = instance;
        api = instance.api().under("/api/v1/dimensions/" + name);
    }

    void note(String line) {
        transcript.append("# ").append(line).append('\n');
    }

    Reply send(String method, String path, String body) {
        return send(method, path, "application/json", body);
    }

    Reply send(String method, String path, String mediaType, String body) {
        return noted(method, path, body, api.type(mediaType).send(method, path, body));
    }

    /** Posts a binary file, for which the transcript shows the description. */
    Reply upload(String path, String mediaType, byte[] file, String description) {
        return noted(
                "POST",
                path,
                mediaType + " of " + description,
                api.type(mediaType).post(path, file));
    }

    private Reply noted(String method, String path, String body, Reply reply) {
        transcript.append("%s %s%s  -> %d%n%s".formatted(method, name, path, reply.status(), body.indent(4)));
        return reply;
    }

    /** Makes the table from which this dimension pulls anew, with the query's rows, and gives its name. */
    String fillTable(String query) {
        String statement = "drop table if exists %s; create table %1$s as %s".formatted(table(), query);
        transcript.append(statement).append('\n');
        service.bean(JdbcTemplate.class).execute(statement);
        return table();
    }

    private String table() {
        return "public." + name + "_source";
    }

    String relation() {
        return "dimensions." + name;
    }

    Reply get(String path) {
        return api.get(path);
    }

    /** Posts a question, which the transcript leaves out. */
    Reply ask(String path, String body) {
        return api.type("application/json").send("POST", path, body);
    }

    String exportAsCsv() {
        return api.accept("text/csv")
                .get("/versions?escapeFormulas=false")
                .expect(200)
                .text();
    }

    JsonNode verify() {
        return api.post("/verify").ok();
    }

    List<JsonNode> all(String path) {
        return inPagesOf(1000, path);
    }

    List<JsonNode> inPagesOf(int limit, String path) {
        List<JsonNode> items = new ArrayList<>();
        String cursor = null;
        do {
            JsonNode page =
                    api.param("limit", limit).param("cursor", cursor).get(path).ok();
            items.addAll(page.required("items").values());
            cursor = page.required("next").stringValue();
        } while (cursor != null);
        return items;
    }

    void drop() {
        api.param("confirm", name).delete("").expect(204);
        service.bean(JdbcTemplate.class).execute("drop table if exists " + table());
    }

    String transcript() {
        return transcript.toString();
    }
}
