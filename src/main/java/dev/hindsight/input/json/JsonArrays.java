package dev.hindsight.input.json;

import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonToken;

/**
 * Walks a JSON document's objects from array to array, naming each by its path, such as {@code result.items}. It keeps
 * nothing of what it passes, so the wrapper around the rows may be of any size.
 */
final class JsonArrays {

    private final JsonTokens tokens;

    /** For each object that the walk is in, what the paths of its fields start with. */
    private final Deque<String> prefixes = new ArrayDeque<>();

    /** The tokens must be at the start of an object. */
    JsonArrays(JsonTokens tokens) {
        this.tokens = tokens;
        prefixes.push("");
    }

    /** Moves to the start of the next array and gives its path, or null at the object's end. The caller reads it all. */
    @Nullable
    String next() {
        while (!prefixes.isEmpty()) {
            if (tokens.next() == JsonToken.END_OBJECT) {
                prefixes.pop();
                continue;
            }

            JsonToken value = tokens.next();
            if (value == JsonToken.START_ARRAY) {
                return prefixes.element() + tokens.name();
            } else if (value == JsonToken.START_OBJECT) {
                prefixes.push(prefixes.element() + tokens.name() + ".");
            }
        }
        return null;
    }
}
