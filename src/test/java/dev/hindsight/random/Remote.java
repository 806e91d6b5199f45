package dev.hindsight.random;

import dev.hindsight.testing.Api;
import dev.hindsight.testing.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import tools.jackson.databind.JsonNode;

/** A dimension of the real service, and a transcript of the requests that may have changed it. */
final class Remote {
    private final String name = "random_" + UUID.randomUUID().toString().substring(0, 8);
    private final Api api;
    private final StringBuilder transcript = new StringBuilder();

    Remote(Api service) {
        api = service.under("/api/v1/dimensions/" + name);
    }

    Reply send(String method, String path, String body) {
        return send(method, path, "application/json", body);
    }

    Reply send(String method, String path, String mediaType, String body) {
        Reply reply = api.type(mediaType).send(method, path, body);
        transcript.append("%s %s  -> %d%n%s".formatted(method, path, reply.status(), body.indent(4)));
        return reply;
    }

    String relation() {
        return "dimensions." + name;
    }

    Reply get(String path) {
        return api.get(path);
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
    }

    String transcript() {
        return transcript.toString();
    }
}
