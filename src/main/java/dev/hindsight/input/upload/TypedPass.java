package dev.hindsight.input.upload;

import dev.hindsight.input.cell.Records;
import dev.hindsight.input.file.Authorship;
import dev.hindsight.input.file.FileContent;
import dev.hindsight.input.rows.InputRow;
import dev.hindsight.input.rows.RowConverter;
import dev.hindsight.input.spec.ReadOptions;
import dev.hindsight.input.spec.RowSpec;
import dev.hindsight.input.value.Convention;
import dev.hindsight.input.value.ValueReader;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One reading of a file as typed rows. If a value is ambiguous, a second reader surveys the file until its column is
 * decided. It serves all columns and never starts over, so a file is read twice at most.
 */
final class TypedPass implements Convention.Lookahead, AutoCloseable {

    private final Supplier<Records> file;
    private final RowConverter converter;
    private final TotalsGuard totals;
    private @Nullable Records survey;
    private long surveyed;
    private boolean surveyEnded;

    /** @param file opens the file anew, for the survey */
    TypedPass(Supplier<Records> file, Records records, RowSpec spec, ReadOptions options, FileContent content) {
        this.file = file;
        // Rejected rows have commas between them, whatever their source had.
        Records.Notation notation = content.authorship().kind() == Authorship.Kind.REJECTS
                ? Records.Notation.SEMICOLONS
                : records.notation();
        converter = new RowConverter(
                spec,
                records.header(),
                new ValueReader.Context(content.limits(), spec.zone(), options, notation, this));
        totals = new TotalsGuard(content, options, spec, file);
    }

    InputRow typed(Records.Row record) {
        InputRow row = converter.convert(record);
        totals.note(row);
        return row;
    }

    Set<String> conventions() {
        return converter.conventions();
    }

    /** Refuses what shows only once the last row has been read. */
    void finish() {
        converter.refuseLateDoubts();
        totals.refuseATotal();
    }

    @Override
    public boolean anyColumn(Predicate<Convention<?, ?>> test) {
        return converter.anyColumn(test);
    }

    @Override
    public boolean advance(long rows) {
        if (surveyEnded || surveyed >= rows) {
            return false;
        }
        if (survey == null) {
            survey = file.get();
        }
        Records.Row row = survey.next();
        if (row == null) {
            surveyEnded = true;
            return false;
        }
        surveyed++;
        converter.witness(row);
        return true;
    }

    @Override
    public void close() {
        if (survey != null) {
            survey.close();
        }
    }
}
