package dev.hindsight.input.json;

import dev.hindsight.input.cell.Cells;
import dev.hindsight.input.cell.Records;
import dev.hindsight.input.cell.Records.Notation;
import dev.hindsight.input.cell.Refusals;
import dev.hindsight.input.file.FileContent;
import dev.hindsight.input.spec.FieldBinding;
import dev.hindsight.input.spec.FieldMatcher;
import dev.hindsight.input.spec.ReadOptions;
import dev.hindsight.input.spec.RowSpec;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Problem;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows of a JSON or JSON Lines body. */
public final class JsonRecords implements Records {

    private final FileContent content;
    private final String rowsAt;
    private final RowSpec spec;
    private final FieldMatcher matcher;
    private final JsonObjects objects;
    private final Supplier<JsonObjects.Fields> reader;

    public JsonRecords(FileContent content, ReadOptions options, RowSpec spec) {
        this.content = content;
        this.rowsAt = Objects.requireNonNullElse(options.rowsAt(), "");
        this.spec = spec;
        this.matcher = new FieldMatcher(spec);
        this.objects = new JsonObjects(content, rowsAt);
        if (spec.purpose() instanceof RowSpec.Purpose.Import imported) {
            this.reader = new ExportedVersions(objects, imported.exportColumns())::object;
        } else if (spec.purpose() instanceof RowSpec.Purpose.Merge) {
            this.reader = new ExportedMerges(objects)::object;
        } else {
            this.reader = objects::object;
        }
    }

    @Override
    public Notation notation() {
        return Notation.JSON;
    }

    @Override
    public @Nullable Row next() {
        JsonObjects.Fields object = objects.number() == 0 ? first() : objects.next(reader);
        return object == null ? null : new Row(objects.number(), objects.line(), object.names(), object.cells(), null);
    }

    @Override
    public void close() {
        objects.close();
    }

    /** The first row may be a wrapper around the real ones, and the usual advice for a bad row would then mislead. */
    private JsonObjects.@Nullable Fields first() {
        JsonObjects.Fields object;
        try {
            object = objects.next(reader);
        } catch (Problem refusal) {
            throw adviceOnWrapper()
                    .map(advice -> Refusals.withAdvice(refusal, advice))
                    .orElse(refusal);
        }
        if (object != null && (!matcher.namesTheKey(object.names()) || hasRefusedNesting(object))) {
            Optional<String> advice = adviceOnWrapper();
            if (advice.isPresent()) {
                ErrorCode code = spec.unknown() == RowSpec.UnknownFields.REFUSE
                        ? ErrorCode.UNKNOWN_COLUMN
                        : ErrorCode.MISSING_COLUMN;
                throw code.problem("The fields " + FieldBinding.listed(object.names())
                        + " are not those of a row of this dimension." + advice.get());
            }
        }
        return object;
    }

    private boolean hasRefusedNesting(JsonObjects.Fields object) {
        return spec.unknown() == RowSpec.UnknownFields.REFUSE
                && IntStream.range(0, object.cells().length)
                        .anyMatch(i -> object.cells()[i] instanceof Cells.Nested
                                && !matcher.match(object.names().get(i)).known());
    }

    /** Advises {@code rowsAt} for an array whose objects have the key, since no other array would mend the load. */
    private Optional<String> adviceOnWrapper() {
        return WrappedRows.bestIn(
                        content,
                        rows -> matcher.namesTheKey(rows.fields()),
                        rows -> matcher.positionsNamedBy(rows.fields()).size())
                .map(WrappedRows::path)
                .filter(path -> !path.equals(rowsAt))
                .map(path -> " If the rows are the objects in '%s', send rowsAt=%s.".formatted(path, path));
    }
}
