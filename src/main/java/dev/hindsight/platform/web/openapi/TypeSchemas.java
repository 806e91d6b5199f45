package dev.hindsight.platform.web.openapi;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.hindsight.model.Spelling;
import io.swagger.v3.core.converter.AnnotatedType;
import io.swagger.v3.core.converter.ModelConverter;
import io.swagger.v3.core.converter.ModelConverterContext;
import io.swagger.v3.core.util.Json;
import io.swagger.v3.oas.models.Components;
import io.swagger.v3.oas.models.media.JsonSchema;
import io.swagger.v3.oas.models.media.Schema;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * Tells the OpenAPI document how enums are spelt, which of a record's fields may be null, and which are always there.
 * A record that callers send, and may leave fields out of, marks its required ones itself.
 */
@Component
final class TypeSchemas implements ModelConverter {

    @Override
    public @Nullable Schema<?> resolve(
            AnnotatedType type, ModelConverterContext context, Iterator<ModelConverter> next) {
        Schema<?> schema = next.hasNext() ? next.next().resolve(type, context, next) : null;
        Class<?> raw = Json.mapper().constructType(type.getType()).getRawClass();
        if (schema != null && raw.isEnum() && schema.getEnum() != null) {
            respell(raw, schema);
        } else if (schema != null && raw.isRecord()) {
            Schema<?> model = schema.get$ref() == null
                    ? schema
                    : context.getDefinedModels().get(schema.get$ref().replace(Components.COMPONENTS_SCHEMAS_REF, ""));
            if (model != null && model.getProperties() != null) {
                describe(raw, model);
            }
        }
        return schema;
    }

    /** Leaves alone the values that an enum spells for itself. */
    @SuppressWarnings("unchecked") // An enum's schema holds its constants' names.
    private static void respell(Class<?> type, Schema<?> schema) {
        Map<Object, Object> spellings = new HashMap<>();
        for (Enum<?> constant : (Enum<?>[]) type.getEnumConstants()) {
            spellings.put(constant.name(), Spelling.of(constant));
        }
        List<Object> values = new ArrayList<>(schema.getEnum());
        values.replaceAll(value -> spellings.getOrDefault(value, value));
        ((Schema<Object>) schema).setEnum(values);
    }

    private static void describe(Class<?> record, Schema<?> model) {
        List<String> required = new ArrayList<>();
        for (RecordComponent field : record.getRecordComponents()) {
            JsonProperty renamed = field.getAccessor().getAnnotation(JsonProperty.class);
            String name = renamed == null ? field.getName() : renamed.value();
            Schema<?> property = model.getProperties().get(name);
            boolean leftOutWhenAbsent = field.getAccessor().isAnnotationPresent(JsonInclude.class)
                    || record.isAnnotationPresent(JsonInclude.class);
            if (property == null || leftOutWhenAbsent) {
                continue;
            }
            if (field.getAnnotatedType().isAnnotationPresent(Nullable.class)) {
                model.addProperty(name, orNull(property));
            } else {
                required.add(name);
            }
        }
        if (model.getRequired() == null) {
            model.setRequired(required);
        }
    }

    private static Schema<?> orNull(Schema<?> property) {
        if (property.get$ref() != null) {
            return new JsonSchema()
                    .description(property.getDescription())
                    .addOneOfItem(new JsonSchema().$ref(property.get$ref()))
                    .addOneOfItem(new JsonSchema().types(Set.of("null")));
        }
        if (property.getTypes() != null) {
            property.addType("null");
        }
        if (property.getEnum() != null && !property.getEnum().contains(null)) {
            property.addEnumItemObject(null);
        }
        return property;
    }
}
