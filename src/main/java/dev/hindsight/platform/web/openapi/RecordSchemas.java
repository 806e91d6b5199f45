package dev.hindsight.platform.web.openapi;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.swagger.v3.core.converter.AnnotatedType;
import io.swagger.v3.core.converter.ModelConverter;
import io.swagger.v3.core.converter.ModelConverterContext;
import io.swagger.v3.core.util.Json;
import io.swagger.v3.core.util.RefUtils;
import io.swagger.v3.oas.models.media.JsonSchema;
import io.swagger.v3.oas.models.media.Schema;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * Tells the OpenAPI document what a record's declaration knows: which fields may be null, and which are always there.
 * A record that callers send, and may leave fields out of, marks its required ones itself.
 */
@Component
final class RecordSchemas implements ModelConverter {

    @Override
    public @Nullable Schema<?> resolve(
            AnnotatedType type, ModelConverterContext context, Iterator<ModelConverter> next) {
        Schema<?> schema = next.hasNext() ? next.next().resolve(type, context, next) : null;
        Class<?> raw = Json.mapper().constructType(type.getType()).getRawClass();
        if (schema != null && raw.isRecord()) {
            Schema<?> model = schema.get$ref() == null
                    ? schema
                    : context.getDefinedModels().get((String)
                            RefUtils.extractSimpleName(schema.get$ref()).getLeft());
            if (model != null && model.getProperties() != null) {
                describe(raw, model);
            }
        }
        return schema;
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
