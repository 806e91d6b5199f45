package dev.hindsight.random.scenario;

import java.time.OffsetDateTime;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** Some columns' values, each as a text that is equal exactly when the meaning is. */
public record Values(Map<Field, String> byField) {
    public static final String NULL = "null";
    public static final Values NONE = new Values(Map.of());

    public static Values nulls(List<Column> columns) {
        return new Values(columns.stream().collect(Collectors.toMap(Column::field, column -> NULL)));
    }

    public static String meaning(JsonNode value, String type) {
        if (value.isNull()) {
            return NULL;
        }
        return switch (type) {
            case "integer", "decimal" ->
                value.decimalValue().stripTrailingZeros().toPlainString();
            case "boolean" -> String.valueOf(value.booleanValue());
            case "timestamp" ->
                OffsetDateTime.parse(value.stringValue()).toInstant().toString();
            case "json" -> value.isObject() ? sorted(value) : value.toString();
            default -> value.stringValue();
        };
    }

    private static String sorted(JsonNode object) {
        Map<String, JsonNode> fields = new TreeMap<>();
        object.properties().forEach(field -> fields.put(field.getKey(), field.getValue()));
        return fields.toString();
    }

    public String get(Field field) {
        return byField.getOrDefault(field, NULL);
    }

    public boolean agreesWith(Values other, List<Field> fields) {
        return fields.stream().allMatch(field -> get(field).equals(other.get(field)));
    }

    public Values with(Field field, String value) {
        return overlaidWith(new Values(Map.of(field, value)));
    }

    public Values emptying(Field field) {
        return byField.containsKey(field) ? with(field, NULL) : this;
    }

    public Values overlaidWith(Values top) {
        Map<Field, String> result = new EnumMap<>(Field.class);
        result.putAll(byField);
        result.putAll(top.byField);
        return new Values(Collections.unmodifiableMap(result));
    }

    /** Those of the values that are for these columns, each in its column's letter case. */
    public Values readInto(List<Column> columns) {
        return new Values(columns.stream()
                .filter(column -> byField.containsKey(column.field()))
                .collect(Collectors.toMap(Column::field, column -> column.inLetterCase(get(column.field())))));
    }

    /** These values after a redefinition: dropped columns are gone, and widened ones converted. */
    public Values under(Definition definition) {
        Values result = NONE;
        for (Column column : definition.columns()) {
            if (byField.containsKey(column.field())) {
                result = result.with(column.field(), column.widen(get(column.field()), definition.calendar()));
            }
        }
        return result;
    }
}
