package dev.hindsight.input.upload;

import dev.hindsight.input.InputRow;
import dev.hindsight.input.ReadOptions;
import dev.hindsight.input.RowSpec;
import dev.hindsight.input.csv.QuotedThroughout;
import dev.hindsight.input.file.FileContent;
import dev.hindsight.input.file.FileMedia;
import dev.hindsight.input.file.Records;
import dev.hindsight.input.file.Refusals;
import dev.hindsight.input.rows.TotalsRow;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Refuses a CSV file or a sheet whose rows all fit their types, and would still be wrong. */
final class TableGuards {

    private final FileContent content;
    private final ReadOptions options;
    private final RowSpec spec;
    private final Supplier<Records> wholeFile;
    private @Nullable InputRow last;

    TableGuards(FileContent content, ReadOptions options, RowSpec spec, Supplier<Records> wholeFile) {
        this.content = content;
        this.options = options;
        this.spec = spec;
        this.wholeFile = wholeFile;
    }

    /** Runs a pass over the file, which hands its rows to the consumer that it is given. */
    void around(Consumer<InputRow> rows, Consumer<Consumer<InputRow>> pass) {
        if (options.quote() == ReadOptions.Quote.NONE && QuotedThroughout.is(content, options, spec)) {
            throw Refusals.malformed(
                    0,
                    "quote is none, but the file's cells are in quotes, which would become part of every value. Send quote=double.");
        }
        pass.accept(row -> {
            last = row;
            rows.accept(row);
        });
        if (last != null
                && mayBeFooter(last)
                && TotalsRow.isLastIn(wholeFile, last.number(), last.asGiven().cells(), content.limits())) {
            throw Refusals.invalid(
                    last.number(),
                    last.line(),
                    "The last row only sums the others. Send skipFooter=0 if it is a member, or else skipFooter=1 to drop it.");
        }
    }

    /** Among facts, a row of totals is only a miss. Under a key that is not text, it is a bad row already. */
    private boolean mayBeFooter(InputRow row) {
        return !content.media().isJson()
                && content.media().kind() != FileMedia.Kind.PARQUET
                && options.skipFooter() == null
                && !content.authorship().isOwn()
                && spec.blankRows() == RowSpec.BlankRows.SKIP
                && row.errors().isEmpty()
                && IntStream.range(0, spec.wanted().size())
                        .anyMatch(
                                position -> spec.wanted().get(position).key() && row.value(position) instanceof String);
    }
}
