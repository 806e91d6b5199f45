package dev.hindsight.source;

import dev.hindsight.model.ColumnType;
import dev.hindsight.model.ErrorCode;
import dev.hindsight.model.Excerpt;
import dev.hindsight.model.Problem;
import dev.hindsight.model.Spelling;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.cfg.EnumFeature;
import tools.jackson.databind.exc.MismatchedInputException;
import tools.jackson.databind.json.JsonMapper;

/** A source's definition as JSON, in a request and in the catalog. Nothing is ignored or coerced. */
final class SourceJson {

    private static final int MAX_BYTES = 256 * 1024;
    private static final JsonMapper MAPPER = JsonMapper.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
            .enable(EnumFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
            .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
            .disable(MapperFeature.ALLOW_COERCION_OF_SCALARS)
            .build();

    private SourceJson() {}

    static String write(SourceDefinition definition) {
        return MAPPER.writeValueAsString(definition);
    }

    static SourceDefinition read(String stored) {
        return MAPPER.readValue(stored, SourceDefinition.class);
    }

    static SourceDefinition receive(InputStream body) throws IOException {
        byte[] bytes = body.readNBytes(MAX_BYTES + 1);
        if (bytes.length > MAX_BYTES) {
            throw ErrorCode.LIMIT_EXCEEDED.problem("A source may take 256 kB. Make a view of so long a query.");
        }
        JsonNode json;
        try {
            json = MAPPER.readTree(bytes);
        } catch (JacksonException malformed) {
            throw ErrorCode.MALFORMED_BODY.problem(
                    "The body is not JSON: " + Excerpt.of(String.valueOf(malformed.getOriginalMessage())));
        }
        checkFields(json, "", SourceDefinition.class);
        try {
            return MAPPER.treeToValue(json, SourceDefinition.class);
        } catch (JacksonException mismatch) {
            throw refusal(json, mismatch);
        }
    }

    /** Before binding, which would report the field that a misspelt one leaves missing. */
    private static void checkFields(JsonNode object, String path, Class<? extends Record> shape) {
        List<String> known = Stream.of(shape.getRecordComponents())
                .map(RecordComponent::getName)
                .toList();
        String choices = String.join(", ", known);
        if (!object.isObject()) {
            throw fault(path.isEmpty() ? "A source" : path, "must be a JSON object, with the fields " + choices);
        }
        object.forEachEntry((name, value) -> {
            String field = (path.isEmpty() ? "" : path + ".") + Excerpt.of(name);
            if (!known.contains(name) && !SourceReport.STATE.contains(field)) {
                throw fault(field, "is not a field. The fields are " + choices);
            } else if (value.isString() && !ColumnType.isStorable(value.stringValue())) {
                throw fault(field, "holds a NUL character or half of a surrogate pair");
            } else if (field.equals("syncFlag") && !value.isNull()) {
                checkFields(value, field, SourceDefinition.SyncFlag.class);
            }
        });
    }

    @SuppressWarnings("unchecked") // The type is an enum where it is cast to one.
    private static Problem refusal(JsonNode json, JacksonException mismatch) {
        List<String> path = mismatch.getPath().stream()
                .map(JacksonException.Reference::getPropertyName)
                .toList();
        JsonNode value = json.at("/" + String.join("/", path));
        if (value.isMissingNode() || value.isNull()) {
            return fault(String.join(".", path), "is missing");
        }
        Class<?> type = mismatch instanceof MismatchedInputException input ? input.getTargetType() : Integer.class;
        String wanted = type != null && type.isEnum()
                ? "one of " + Spelling.choices((Class<? extends Enum<?>>) type)
                : type == Integer.class ? "a whole number" : "text";
        return fault(String.join(".", path), "is " + Excerpt.of(value.toString()) + ", and must be " + wanted);
    }

    private static Problem fault(String field, String what) {
        return ErrorCode.INVALID_DEFINITION.problem(field + " " + what + ".");
    }
}
