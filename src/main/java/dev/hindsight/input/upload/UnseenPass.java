package dev.hindsight.input.upload;

import dev.hindsight.input.SeenRows;
import dev.hindsight.input.cell.Records;
import dev.hindsight.input.csv.UnseenCsvRecords;
import dev.hindsight.input.file.FileContent;
import dev.hindsight.input.file.FileMedia;
import dev.hindsight.input.rows.InputRow;
import dev.hindsight.input.rows.UnseenRecords;
import dev.hindsight.input.spec.ReadOptions;
import dev.hindsight.input.spec.RowSpec;
import dev.hindsight.model.value.JsonValue;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** One reading of a file that leaves out the rows that have been seen before. */
final class UnseenPass {
    private UnseenPass() {}

    static boolean suits(FileContent content, ReadOptions options) {
        return content.media().kind() == FileMedia.Kind.PARQUET || UnseenCsvRecords.suits(content, options);
    }

    /** @param wholeFile opens the file with all of its rows */
    static void read(
            FileContent content,
            ReadOptions options,
            RowSpec spec,
            SeenRows seen,
            Supplier<Records> wholeFile,
            Consumer<InputRow> rows) {
        try (Records unseen = content.media().kind() == FileMedia.Kind.PARQUET
                ? new UnseenRecords(wholeFile.get(), seen)
                : new UnseenCsvRecords(content, options, spec, seen)) {
            var pass = new TypedPass(wholeFile, unseen, spec, options, content);
            List<JsonValue> header = Objects.requireNonNull(unseen.header()).stream()
                    .map(JsonValue::ofText)
                    .toList();
            String spelling =
                    unseen instanceof UnseenCsvRecords csv ? content.charset() + " " + csv.separator() : "typed";
            seen.begin(List.of(spelling, options.given(), header).toString(), pass::conventions);
            pass.run(rows);
        }
    }
}
