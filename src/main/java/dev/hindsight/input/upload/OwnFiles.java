package dev.hindsight.input.upload;

import dev.hindsight.input.cell.Records;
import dev.hindsight.input.cell.Spaces;
import dev.hindsight.input.file.Authorship;
import dev.hindsight.input.file.FileMedia;
import dev.hindsight.input.spec.FieldSpec;
import dev.hindsight.input.spec.ReadOptions;
import dev.hindsight.input.spec.RowSpec;
import dev.hindsight.model.LoadMode;
import dev.hindsight.model.definition.Cell;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.FieldNames;
import dev.hindsight.model.definition.SystemColumn;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.model.value.ColumnType;
import java.util.List;
import java.util.stream.Stream;

/**
 * Knows the files that Hindsight wrote itself, by their headers. A dimension's {@code loadDefaults} describe its source's
 * files: with {@code skipFooter} they would drop the last row of these, and with a decimal comma read 1.234 as 1234.
 */
public final class OwnFiles {

    private OwnFiles() {}

    /** A view of the upload that is read as its author wrote it, with those of the defaults that hold for it. */
    public static Upload forLoad(
            Upload upload, Definition definition, LoadMode mode, ReadOptions given, ReadOptions defaults) {
        // Only an import reads the JSON form of a version, and a look at a large document's first row can be costly.
        Authorship authorship = upload.isJson() && mode != LoadMode.IMPORT
                ? Authorship.SOURCE
                : authorshipOf(upload, definition, given);
        return upload.by(authorship)
                .withOptions(
                        given,
                        switch (authorship.kind()) {
                            case EXPORT -> ReadOptions.NONE;
                            case REJECTS -> defaults.withoutLayout();
                            case SOURCE, LOOKUP -> defaults;
                        });
    }

    public static Upload forLookup(Upload facts, Definition definition, ReadOptions given) {
        return facts.isJson() ? facts : facts.by(authorshipOf(facts, definition, given));
    }

    private static Authorship authorshipOf(Upload upload, Definition definition, ReadOptions given) {
        RowSpec spec = lookingFor(definition);
        List<String> header = given.fieldNames().isEmpty() ? fields(upload, given, spec) : List.of();
        int surrogateKey = header.indexOf(definition.nameOf(SystemColumn.SURROGATE_KEY));
        if (header.containsAll(definition.namesOfVersionColumns())) {
            return new Authorship(Authorship.Kind.EXPORT, 0, surrogateKey);
        } else if (header.contains(RowSpec.REJECT_REASON)) {
            return new Authorship(Authorship.Kind.REJECTS, 0, -1);
        } else if (header.contains(FieldNames.LOAD_ID) && header.contains(FieldNames.SURVIVOR + header.get(0))) {
            // This is an export of merges.
            return new Authorship(Authorship.Kind.EXPORT, 0, -1);
        } else if (upload.kind() == FileMedia.Kind.CSV && isOfLookup(header, surrogateKey, definition)) {
            return new Authorship(Authorship.Kind.LOOKUP, surrogateKey, surrogateKey);
        }
        return Authorship.SOURCE;
    }

    /** A lookup adds the surrogate key after the facts' fields, and then nothing but the dimension's columns. */
    private static boolean isOfLookup(List<String> header, int surrogateKey, Definition definition) {
        List<String> added = header.subList(surrogateKey + 1, header.size());
        return surrogateKey > 0
                && !added.isEmpty()
                && definition.cells().stream().map(Cell::flatName).toList().containsAll(added);
    }

    private static RowSpec lookingFor(Definition definition) {
        List<FieldSpec> fields = Stream.of(
                        definition.columns().stream().map(Column::name).toList(),
                        definition.namesOfVersionColumns(),
                        List.of(RowSpec.REJECT_REASON))
                .flatMap(List::stream)
                .map(name -> FieldSpec.of(name, ColumnType.TEXT))
                .toList();
        return new RowSpec(fields, List.of(), RowSpec.UnknownFields.IGNORE, definition.timeZone())
                .importing(definition.namesOfVersionColumns());
    }

    private static List<String> fields(Upload upload, ReadOptions given, RowSpec spec) {
        try (Records records =
                upload.withOptions(given.withoutFooter(), ReadOptions.NONE).records(spec, Spaces.DROP)) {
            List<String> header = records.header();
            if (header != null) {
                return header;
            }
            Records.Row first = records.next();
            return first == null ? List.of() : first.fields();
        } catch (Problem unreadableWithoutTheDefaults) {
            return List.of();
        }
    }
}
