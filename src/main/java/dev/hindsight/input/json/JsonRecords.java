package dev.hindsight.input.json;

import dev.hindsight.input.file.FileContent;
import dev.hindsight.input.file.Records;
import org.jspecify.annotations.Nullable;

/** The rows of a JSON or JSON Lines body. */
public final class JsonRecords implements Records {

    private final JsonObjects objects;

    public JsonRecords(FileContent content) {
        this.objects = new JsonObjects(content);
    }

    @Override
    public Dialect dialect() {
        return Dialect.JSON;
    }

    @Override
    public @Nullable Row next() {
        JsonObjects.Flat object = objects.next(objects::object);
        return object == null ? null : new Row(objects.number(), objects.line(), object.names(), object.cells(), null);
    }

    @Override
    public void close() {
        objects.close();
    }
}
