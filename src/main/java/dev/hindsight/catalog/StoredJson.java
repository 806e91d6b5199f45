package dev.hindsight.catalog;

import dev.hindsight.model.definition.Definition;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;

/**
 * The catalog's JSON columns have a mapper of their own, so that the web layer's settings cannot change them. A stored
 * field that is not understood is an error.
 */
public final class StoredJson {

    private static final JsonMapper MAPPER = JsonMapper.builder()
            .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build();

    private StoredJson() {}

    public static String write(Object value) {
        return MAPPER.writeValueAsString(value);
    }

    public static <T> T read(String json, Class<T> type) {
        return MAPPER.readValue(json, type);
    }

    /** A field that is missing is an error too: a new setting needs a migration that gives it a value. */
    public static Definition readDefinition(String json) {
        return MAPPER.readerFor(Definition.class)
                .with(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
                .readValue(json);
    }
}
