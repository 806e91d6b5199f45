package dev.hindsight.upgrade;

import dev.hindsight.testing.Api;
import dev.hindsight.testing.Reply;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A request, and what an earlier release answered.
 *
 * @param path below {@code /api/v1/dimensions}
 * @param key its {@code Idempotency-Key}
 */
record Exchange(
        String method,
        String path,
        @Nullable String type,
        @Nullable String key,
        @Nullable String body,
        int status,
        JsonNode answer) {

    Reply sendTo(Api service) {
        Api api = service.under("/api/v1/dimensions");
        api = type == null ? api : api.type(type);
        api = key == null ? api : api.header("Idempotency-Key", key);
        return api.send(method, path, body);
    }

    Exchange withParameter(String parameter) {
        return new Exchange(
                method, path + (path.contains("?") ? "&" : "?") + parameter, type, key, body, status, answer);
    }

    Exchange withBody(String other) {
        return new Exchange(method, path, type, key, other, status, answer);
    }
}
