package dev.hindsight.input.value;

import dev.hindsight.input.cell.Refusals;
import dev.hindsight.model.value.JsonValue;
import dev.hindsight.platform.Limits;
import java.util.StringJoiner;
import java.util.TreeMap;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;

/** Writes the canonical spelling of {@link JsonValue}. It is stored, so it is not left to a library's defaults. */
public final class CanonicalJson {

    /** Our own limits are the ones that count, and a table of names would grow with the input. */
    public static final JsonFactory PARSERS = JsonFactory.builder()
            .disable(JsonFactory.Feature.CANONICALIZE_PROPERTY_NAMES)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(Integer.MAX_VALUE)
                    .maxNameLength(Integer.MAX_VALUE)
                    .maxNumberLength(Integer.MAX_VALUE)
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build();

    private final Limits limits;
    private final Numbers numbers;
    private long size;

    public CanonicalJson(Limits limits) {
        this.limits = limits;
        this.numbers = new Numbers(limits);
    }

    public JsonValue document(String json) {
        size = 0;
        try (JsonParser parser = PARSERS.createParser(ObjectReadContext.empty(), json)) {
            if (parser.nextToken() != null) {
                String canonical = value(parser, 0);
                if (parser.nextToken() == null) {
                    return new JsonValue(canonical);
                }
            }
            throw notJson();
        } catch (JacksonException e) {
            throw isBrokenSurrogate(e) ? new UnfitValue(ValueReader.HALF_A_PAIR) : notJson();
        }
    }

    /** Jackson lets half of a pair through in a value, but stops at one in a name. */
    public static boolean isBrokenSurrogate(JacksonException failure) {
        return String.valueOf(failure.getOriginalMessage()).contains("surrogate");
    }

    private String value(JsonParser parser, int depth) {
        JsonToken token = parser.currentToken();
        if (token.isStructStart() && depth >= limits.jsonDepth()) {
            throw new UnfitValue("Nested deeper than the limit of " + limits.jsonDepth() + " levels.");
        }
        return switch (token) {
            case START_OBJECT -> object(parser, depth + 1);
            case START_ARRAY -> array(parser, depth + 1);
            case VALUE_STRING ->
                counted(JsonValue.ofText(ValueReader.storable(parser.getString()))
                        .canonical());
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT ->
                counted(numbers.exact(parser.getString()).toPlainString());
            default -> counted(parser.getString());
        };
    }

    private String object(JsonParser parser, int depth) {
        var fields = new TreeMap<String, String>();
        while (parser.nextToken() != JsonToken.END_OBJECT) {
            String name = counted(ValueReader.storable(parser.currentName()));
            parser.nextToken();
            if (fields.put(name, value(parser, depth)) != null) {
                throw new UnfitValue("An object in it has one field twice, and one of the values would be lost.");
            }
        }
        var json = new StringJoiner(",", "{", "}");
        fields.forEach((name, value) -> json.add(JsonValue.ofText(name).canonical() + ":" + value));
        return json.toString();
    }

    private String array(JsonParser parser, int depth) {
        var json = new StringBuilder("[");
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            json.append(json.length() > 1 ? "," : "").append(value(parser, depth));
        }
        return json.append(']').toString();
    }

    /** A value can grow on the way, since {@code 1e900} is written out. */
    private String counted(String part) {
        size += part.length();
        if (size > limits.cellSize().toBytes()) {
            throw new UnfitValue("Larger than the limit of " + Refusals.size(limits.cellSize()) + " for a value.");
        }
        return part;
    }

    private static UnfitValue notJson() {
        return new UnfitValue("Not JSON. In a json column, even plain text needs its double quotes.");
    }
}
