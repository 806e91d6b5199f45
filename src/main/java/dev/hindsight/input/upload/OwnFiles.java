package dev.hindsight.input.upload;

import dev.hindsight.input.FieldSpec;
import dev.hindsight.input.ReadOptions;
import dev.hindsight.input.RowSpec;
import dev.hindsight.input.file.Records;
import dev.hindsight.input.file.Spaces;
import dev.hindsight.model.ColumnType;
import dev.hindsight.model.Problem;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Predicate;

/**
 * Knows the files that Hindsight wrote itself, by their headers. A dimension's {@code loadDefaults} describe its source's
 * files: with {@code skipFooter} they would drop the last row of these, and with a decimal comma read 1.234 as 1234.
 */
public final class OwnFiles {

    private OwnFiles() {}

    /** Takes the dimension's names for the generated columns that every export of its versions has. */
    public static boolean isExport(Upload upload, ReadOptions given, List<String> exportColumns) {
        RowSpec spec = lookingFor(exportColumns).importing(exportColumns);
        return hasFields(upload, given, spec, spec::isOwnExport);
    }

    /** The defaults that hold for the upload. Rejected rows keep their source's spelling of values, but not its layout. */
    public static ReadOptions defaultsFor(Upload upload, ReadOptions given, ReadOptions defaults) {
        ReadOptions ofValues = defaults.withoutLayout();
        return !ofValues.equals(defaults)
                        && hasFields(upload, given, lookingFor(List.of(RowSpec.REJECT_REASON)), RowSpec::isOfRejects)
                ? ofValues
                : defaults;
    }

    private static RowSpec lookingFor(List<String> names) {
        List<FieldSpec> fields =
                names.stream().map(name -> FieldSpec.of(name, ColumnType.TEXT)).toList();
        return new RowSpec(fields, List.of(), RowSpec.UnknownFields.IGNORE, ZoneOffset.UTC);
    }

    private static boolean hasFields(Upload upload, ReadOptions given, RowSpec spec, Predicate<List<String>> test) {
        try (Records records = upload.withOptions(given, ReadOptions.NONE).records(spec, Spaces.DROP)) {
            List<String> header = records.header();
            if (header != null) {
                return test.test(header);
            }
            Records.Row first = records.next();
            return first != null && test.test(first.fields());
        } catch (Problem unreadableWithoutTheDefaults) {
            return false;
        }
    }
}
