package dev.hindsight.input.upload;

import dev.hindsight.input.cell.Records;
import dev.hindsight.input.cell.Refusals;
import dev.hindsight.input.csv.QuotedThroughout;
import dev.hindsight.input.file.FileContent;
import dev.hindsight.input.file.FileMedia;
import dev.hindsight.input.rows.InputRow;
import dev.hindsight.input.rows.TotalsRow;
import dev.hindsight.input.spec.ReadOptions;
import dev.hindsight.input.spec.RowSpec;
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
            last = TotalsRow.mayBeNote(row.given()) ? last : row;
            rows.accept(row);
        });
        if (last != null && mayBeFooter(last)) {
            refuseIfTotal(last);
        }
    }

    private void refuseIfTotal(InputRow row) {
        long footerRows = TotalsRow.footerRowsFrom(row.given(), wholeFile, content.limits());
        if (footerRows > 0) {
            throw Refusals.invalid(
                    row.number(),
                    row.line(),
                    "The row only sums those above it. Send skipFooter=%d to drop it%s. If it is a member, %s."
                            .formatted(
                                    options.footerRows() + footerRows,
                                    options.footerRows() + footerRows > 1 ? " and what follows" : "",
                                    options.skipFooter() == null ? "send skipFooter=0" : "move it further up"));
        }
    }

    /**
     * Among facts, a row of totals is only a miss. Under a key that is not text, it is a bad row already. Somebody who
     * counts a footer may have overlooked a total above its notes, but is believed about any other row.
     */
    private boolean mayBeFooter(InputRow row) {
        return !content.media().isJson()
                && content.media().kind() != FileMedia.Kind.PARQUET
                && (options.skipFooter() == null || (options.footerRows() > 0 && TotalsRow.isLabelled(row.given())))
                && !content.authorship().isOwn()
                && spec.blankRows() == RowSpec.BlankRows.SKIP
                && row.errors().isEmpty()
                && IntStream.range(0, spec.wanted().size())
                        .anyMatch(
                                position -> spec.wanted().get(position).key() && row.value(position) instanceof String);
    }
}
