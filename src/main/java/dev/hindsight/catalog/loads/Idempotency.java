package dev.hindsight.catalog.loads;

import dev.hindsight.catalog.StoredJson;
import dev.hindsight.model.problem.ErrorCode;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A client's key for safe retries, and the request that it came with.
 *
 * @param request a JSON object of the body's hash and of each parameter that is not at its default. It is stored, and
 *     stays the same when a later release adds parameters.
 */
public record Idempotency(String key, String request) {

    private static final int MAX_KEY = 255;

    public static void checkKey(@Nullable String key) {
        if (key != null && (key.isBlank() || key.length() > MAX_KEY)) {
            throw ErrorCode.INVALID_PARAMETER.problem("Idempotency-Key must have 1 to " + MAX_KEY + " characters.");
        }
    }

    boolean isFor(String otherRequest) {
        return StoredJson.read(request, JsonNode.class).equals(StoredJson.read(otherRequest, JsonNode.class));
    }
}
