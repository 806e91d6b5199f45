package dev.hindsight.input.json;

import dev.hindsight.model.definition.FieldNames;
import tools.jackson.core.JsonToken;

/** Reads the rows of merges. A merge as Hindsight writes it in JSON is flattened into the row that CSV has for it. */
final class ExportedMerges {

    private final JsonObjects objects;
    private boolean isExported;

    ExportedMerges(JsonObjects objects) {
        this.objects = objects;
    }

    JsonObjects.Fields object() {
        isExported = false;
        return objects.object(this::read);
    }

    private void read(String field) {
        isExported |= field.equals("key") && objects.parser().currentToken() == JsonToken.START_OBJECT;
        if (!isExported) {
            objects.add(field);
            return;
        }
        switch (field) {
            case "key" -> objects.forEachField(objects::add);
            case "into" -> objects.forEachField(part -> objects.add(FieldNames.INTO + part));
            case "survivor", "loadId" -> objects.parser().skipChildren();
            case "at" -> objects.add(FieldNames.EFFECTIVE_AT);
            default -> objects.add(field);
        }
    }
}
