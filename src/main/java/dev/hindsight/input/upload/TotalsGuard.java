package dev.hindsight.input.upload;

import dev.hindsight.input.cell.Records;
import dev.hindsight.input.cell.Refusals;
import dev.hindsight.input.file.FileContent;
import dev.hindsight.input.file.FileMedia;
import dev.hindsight.input.rows.InputRow;
import dev.hindsight.input.rows.TotalsRow;
import dev.hindsight.input.spec.ReadOptions;
import dev.hindsight.input.spec.RowSpec;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Refuses a CSV file or a sheet that ends in a row of totals, which would otherwise become a member. */
final class TotalsGuard {

    private final FileContent content;
    private final ReadOptions options;
    private final RowSpec spec;
    private final Supplier<Records> file;
    private @Nullable InputRow last;

    TotalsGuard(FileContent content, ReadOptions options, RowSpec spec, Supplier<Records> file) {
        this.content = content;
        this.options = options;
        this.spec = spec;
        this.file = file;
    }

    void note(InputRow row) {
        if ((last == null || row.number() > last.number()) && !TotalsRow.mayBeNote(row.given())) {
            last = row;
        }
    }

    void refuseATotal() {
        if (last == null || !mayBeFooter(last)) {
            return;
        }
        long footerRows = TotalsRow.footerRowsFrom(last.given(), file, content.limits());
        if (footerRows > 0) {
            throw Refusals.invalid(
                    last.number(),
                    last.line(),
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
                // A merge's numbers are keys, which add up only by chance unless a word says so.
                && (!(spec.purpose() instanceof RowSpec.Purpose.Merge) || TotalsRow.isLabelled(row.given()))
                && !content.authorship().isOwn()
                && spec.blankRows() == RowSpec.BlankRows.SKIP
                && row.errors().isEmpty()
                && IntStream.range(0, spec.wanted().size())
                        .anyMatch(
                                position -> spec.wanted().get(position).key() && row.value(position) instanceof String);
    }
}
