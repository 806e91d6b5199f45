package dev.hindsight.platform;

import dev.hindsight.model.Spelling;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.model.value.ColumnType;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.core.ResolvableType;
import org.springframework.util.ClassUtils;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.cfg.EnumFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Binds JSON that a user wrote to a record. Nothing is ignored, null counts as left out, and every fault names its field. */
public final class StrictJson {

    private static final int MAX_BYTES = 1 << 20;

    private static final JsonMapper MAPPER = JsonMapper.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
            .disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
            .enable(EnumFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
            .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
            .disable(MapperFeature.ALLOW_COERCION_OF_SCALARS)
            .build();

    private static final Pattern DATE = Pattern.compile("(?!0000)\\d{4}-\\d\\d-\\d\\d");

    private StrictJson() {}

    /** Messages call the body {@code what}, such as "definition". */
    public static ObjectNode parse(InputStream body, String what) {
        try {
            byte[] bytes = body.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw ErrorCode.LIMIT_EXCEEDED.problem("A " + what + " may be up to 1 MB long.");
            }
            JsonNode root = MAPPER.readTree(bytes);
            if (root instanceof ObjectNode object) {
                return object;
            }
            throw root.isMissingNode()
                    ? ErrorCode.MALFORMED_BODY.problem("The body is empty. Send the " + what + " as JSON.")
                    : fault("A " + what, "must be a JSON object");
        } catch (JacksonException malformed) {
            throw ErrorCode.MALFORMED_BODY.problem(
                    "The " + what + " is not valid JSON: " + Excerpt.of(malformed.getOriginalMessage()));
        } catch (IOException | NumberFormatException unreadable) {
            throw ErrorCode.MALFORMED_BODY.problem("The " + what + " is cut off or damaged. Send it again whole.");
        }
    }

    /** The path says where the object stands in its document, and is empty for the document itself. */
    public static <T extends Record> T bind(Object json, String path, Class<T> type) {
        JsonNode tree = MAPPER.valueToTree(json);
        check(tree, path, type);
        try {
            return MAPPER.treeToValue(tree, type);
        } catch (JacksonException mismatch) {
            throw explain(tree, path, type, mismatch);
        }
    }

    public static List<String> fieldsOf(Class<?> record) {
        return Stream.of(record.getRecordComponents())
                .map(RecordComponent::getName)
                .toList();
    }

    public static Problem fault(String field, String what) {
        return ErrorCode.INVALID_DEFINITION.problem(field + " " + what + ".");
    }

    /** Comes before binding, which would report a misspelt field as the one that it leaves missing. */
    private static void check(JsonNode value, String path, Type type) {
        if (value.isString() && !ColumnType.isStorable(value.stringValue())) {
            throw fault(path, "holds a NUL character or half of a surrogate pair");
        }
        if (type == LocalDate.class
                && !(value.isString() && DATE.matcher(value.stringValue()).matches())) {
            throw unfit(path, value, type);
        }
        if (value.isArray()) {
            for (int index = 0; index < value.size(); index++) {
                checkElement(value.get(index), path + "[" + index + "]", elementOf(type));
            }
        } else if (type instanceof Class<?> record && record.isRecord()) {
            value.forEachEntry((name, field) -> {
                Type declared = fieldOf(record, name)
                        .orElseThrow(() -> fault(
                                within(path, name),
                                "is not a field. The fields are " + String.join(", ", fieldsOf(record))));
                if (!field.isNull()) {
                    check(field, within(path, name), declared);
                }
            });
        } else {
            value.forEachEntry((name, entry) -> checkElement(entry, within(path, name), elementOf(type)));
        }
    }

    private static void checkElement(JsonNode element, String path, Type type) {
        if (element.isNull()) {
            throw fault(path, "is null. Give a value, or leave it out");
        }
        check(element, path, type);
    }

    private static Problem explain(JsonNode tree, String root, Type rootType, JacksonException mismatch) {
        JsonNode value = tree;
        String path = root;
        Type type = rootType;
        for (JacksonException.Reference step : mismatch.getPath()) {
            String name = step.getPropertyName();
            value = name != null ? value.path(name) : value.isArray() ? value.path(step.getIndex()) : value;
            path = name == null ? path + "[" + step.getIndex() + "]" : within(path, name);
            type = name != null && type instanceof Class<?> record && record.isRecord()
                    ? fieldOf(record, name).orElse(Object.class)
                    : elementOf(type);
        }
        return value.isMissingNode() || value.isNull() ? fault(path, "is missing") : unfit(path, value, type);
    }

    private static Problem unfit(String path, JsonNode value, Type type) {
        return fault(path, "is " + Excerpt.of(value.toString()) + ", and must be " + describe(type));
    }

    @SuppressWarnings("unchecked") // The type is an enum where it is cast to one.
    private static String describe(Type type) {
        Class<?> raw = ClassUtils.resolvePrimitiveIfNecessary(
                ResolvableType.forType(type).toClass());
        if (raw.isEnum()) {
            return "one of " + Spelling.choices((Class<? extends Enum<?>>) raw);
        }
        if (raw.isRecord()) {
            return "a JSON object, with some of the fields " + String.join(", ", fieldsOf(raw));
        }
        return Map.<Class<?>, String>of(
                        Integer.class,
                        "a whole number",
                        BigDecimal.class,
                        "a number",
                        Boolean.class,
                        "true or false",
                        LocalDate.class,
                        "a date such as 1900-01-01",
                        List.class,
                        "a list",
                        Map.class,
                        "a JSON object")
                .getOrDefault(raw, "text");
    }

    private static Optional<Type> fieldOf(Class<?> record, String name) {
        return Stream.of(record.getRecordComponents())
                .filter(field -> field.getName().equals(name))
                .findFirst()
                .map(RecordComponent::getGenericType);
    }

    /** The type of a list's elements, or of a map's values. */
    private static Type elementOf(Type container) {
        return container instanceof ParameterizedType generic
                ? generic.getActualTypeArguments()[generic.getActualTypeArguments().length - 1]
                : Object.class;
    }

    private static String within(String path, String name) {
        return (path.isEmpty() ? "" : path + ".") + Excerpt.of(name);
    }
}
