package dev.hindsight.catalog;

import tools.jackson.databind.json.JsonMapper;

/** The catalog's JSON columns have a mapper of their own, so that the web layer's settings cannot change them. */
public final class StoredJson {

    private static final JsonMapper MAPPER = JsonMapper.builder().build();

    private StoredJson() {}

    public static String write(Object value) {
        return MAPPER.writeValueAsString(value);
    }

    public static <T> T read(String json, Class<T> type) {
        return MAPPER.readValue(json, type);
    }
}
