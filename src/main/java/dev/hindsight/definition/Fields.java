package dev.hindsight.definition;

import dev.hindsight.model.ColumnType;
import dev.hindsight.model.ErrorCode;
import dev.hindsight.model.Excerpt;
import dev.hindsight.model.Problem;
import dev.hindsight.model.ScdType;
import dev.hindsight.model.Spelling;
import java.lang.reflect.RecordComponent;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The fields of one JSON object of a definition. Null counts as left out, and every fault names its field. */
final class Fields {

    private final JsonNode object;
    private final String path;

    /** @param shape the record whose components are the fields that the object may have */
    Fields(JsonNode object, String path, Class<? extends Record> shape) {
        this.object = object;
        this.path = path;
        List<String> known = Stream.of(shape.getRecordComponents())
                .map(RecordComponent::getName)
                .toList();
        if (!object.isObject()) {
            throw ErrorCode.INVALID_DEFINITION.problem((path.isEmpty() ? "A definition" : path)
                    + " must be a JSON object, with some of the fields " + String.join(", ", known) + ".");
        }
        for (String name : object.propertyNames()) {
            if (!known.contains(name)) {
                throw fault(Excerpt.of(name), "is not a field. The fields are " + String.join(", ", known));
            }
        }
    }

    boolean has(String name) {
        return object.has(name);
    }

    Optional<JsonNode> get(String name) {
        return Optional.ofNullable(object.get(name)).filter(value -> !value.isNull());
    }

    Optional<String> text(String name) {
        return get(name).map(value -> text(name, value));
    }

    List<JsonNode> list(String name) {
        return get(name)
                .map(value -> List.copyOf(
                        require(name, value, value.isArray(), "a list").values()))
                .orElse(List.of());
    }

    List<String> texts(String name) {
        return list(name).stream()
                .map(value -> value.isNumber() || value.isBoolean() ? value.toString() : text(name, value))
                .toList();
    }

    Map<String, String> textsByName(String name) {
        Map<String, String> texts = new TreeMap<>();
        get(name)
                .ifPresent(value -> require(name, value, value.isObject(), "an object")
                        .forEachEntry((key, text) -> texts.put(key, text(name, text))));
        return texts;
    }

    boolean flag(String name) {
        return get(name)
                .map(value ->
                        require(name, value, value.isBoolean(), "true or false").booleanValue())
                .orElse(false);
    }

    <E extends Enum<E>> E choice(String name, E otherwise) {
        Class<E> type = otherwise.getDeclaringClass();
        return text(name)
                .map(text ->
                        Spelling.parse(type, text).orElseThrow(() -> unfit(name, "one of " + Spelling.choices(type))))
                .orElse(otherwise);
    }

    Optional<ScdType> scdType() {
        return get("scdType")
                .map(value -> Optional.of(value.isString() ? value.stringValue() : value.toString())
                        .filter(text -> text.matches("[0-9]"))
                        .flatMap(text -> ScdType.of(Integer.parseInt(text)))
                        .orElseThrow(() -> unfit("scdType", "0, 1, 2, 3, 4 or 6")));
    }

    Optional<LocalDate> date(String name) {
        try {
            return text(name).map(text -> {
                LocalDate date = LocalDate.parse(text);
                if (date.getYear() < 1 || date.getYear() > 9999) {
                    throw unfit(name, "a date in the years 1 to 9999");
                }
                return date;
            });
        } catch (DateTimeParseException malformed) {
            throw unfit(name, "a date such as 1900-01-01");
        }
    }

    Problem unfit(String name, String wanted) {
        return fault(name, "is " + Excerpt.of(object.path(name).toString()) + ", and must be " + wanted);
    }

    Problem fault(String name, String what) {
        return ErrorCode.INVALID_DEFINITION.problem((path.isEmpty() ? "" : path + ".") + name + " " + what + ".");
    }

    private String text(String name, JsonNode value) {
        String text = require(name, value, value.isString(), "text").stringValue();
        if (!ColumnType.isStorable(text)) {
            throw fault(name, "holds a NUL character or half of a surrogate pair");
        }
        return text;
    }

    private JsonNode require(String name, JsonNode value, boolean fits, String wanted) {
        if (!fits) {
            throw unfit(name, wanted);
        }
        return value;
    }
}
