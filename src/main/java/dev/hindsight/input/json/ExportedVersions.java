package dev.hindsight.input.json;

import java.util.List;
import tools.jackson.core.JsonToken;

/** Reads an import's rows. A version as Hindsight writes it in JSON is flattened into the row that CSV has for it. */
final class ExportedVersions {

    /** A version's own fields, in the order of the generated columns that they stand for. */
    private static final List<String> GENERATED_FIELDS = List.of(
            "surrogateKey",
            "version",
            "validFrom",
            "validTo",
            "isCurrent",
            "isDeleted",
            "deletedAt",
            "isInferred",
            "addedAt",
            "updatedAt");

    private final JsonObjects objects;
    private final List<String> generatedColumns;
    private boolean isVersion;

    ExportedVersions(JsonObjects objects, List<String> generatedColumns) {
        this.objects = objects;
        this.generatedColumns = generatedColumns;
    }

    JsonObjects.Fields object() {
        isVersion = false;
        return objects.object(this::read);
    }

    private void read(String field) {
        boolean nested = objects.parser().currentToken() == JsonToken.START_OBJECT;
        if (nested && field.equals("key") && objects.namesSoFar().equals(GENERATED_FIELDS.subList(0, 1))) {
            isVersion = true;
            objects.namesSoFar().set(0, generatedColumns.get(0));
        }
        if (!isVersion) {
            objects.add(field);
        } else if (nested && (field.equals("key") || field.equals("attributes"))) {
            objects.forEachField(objects::add);
        } else if (nested && (field.equals("previous") || field.equals("current"))) {
            objects.parser().skipChildren();
        } else {
            int generated = GENERATED_FIELDS.indexOf(field);
            objects.add(generated < 0 ? field : generatedColumns.get(generated));
        }
    }
}
