package dev.hindsight.input.debezium;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.MissingNode;

/** What an event's schema says of its table's fields. */
final class EventSchema {

    static final EventSchema NONE = new EventSchema(null);

    private final @Nullable String json;
    private final Map<String, JsonNode> fields = new HashMap<>();

    private EventSchema(@Nullable String json) {
        this.json = json;
        for (JsonNode part : tree(json).path("fields")) {
            if (Set.of("before", "after").contains(part.path("field").asString(""))) {
                part.path("fields")
                        .forEach(field -> fields.put(field.path("field").asString(""), field));
            }
        }
    }

    /** Every event repeats its table's schema, so it is parsed only when it changes. */
    EventSchema next(ChangeEvent event) {
        return Objects.equals(event.schema(), json) ? this : new EventSchema(event.schema());
    }

    /** The description of a field, or a missing node if the schema has none. */
    JsonNode of(String field) {
        return fields.getOrDefault(field, MissingNode.getInstance());
    }

    static JsonNode tree(@Nullable String json) {
        try {
            return json == null
                    ? MissingNode.getInstance()
                    : JsonMapper.shared().readTree(json);
        } catch (JacksonException | NumberFormatException pastJacksonsLimits) {
            return MissingNode.getInstance();
        }
    }
}
