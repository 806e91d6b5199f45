package dev.hindsight.catalog;

import dev.hindsight.model.definition.Definition;
import org.springframework.util.ConcurrentLruCache;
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

    /** Nearly every request needs its dimension's definition. Large ones are not kept, so that these take little heap. */
    private static final ConcurrentLruCache<String, Definition> DEFINITIONS =
            new ConcurrentLruCache<>(64, StoredJson::parseDefinition);

    private static final int MAX_KEPT_CHARACTERS = 32 * 1024;

    private StoredJson() {}

    public static String write(Object value) {
        return MAPPER.writeValueAsString(value);
    }

    public static <T> T read(String json, Class<T> type) {
        return MAPPER.readValue(json, type);
    }

    public static Definition readDefinition(String json) {
        return json.length() <= MAX_KEPT_CHARACTERS ? DEFINITIONS.get(json) : parseDefinition(json);
    }

    /** A field that is missing is an error too: a new setting needs a migration that gives it a value. */
    private static Definition parseDefinition(String json) {
        return MAPPER.readerFor(Definition.class)
                .with(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
                .readValue(json);
    }
}
