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
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One reading of a file as typed rows. If a value is ambiguous, a second reader surveys the file until its column is
 * decided. It serves all columns and never starts over, so a file is read twice at most.
 */
public final class TypedPass implements Convention.Lookahead {

    private final Supplier<Records> file;
    private final Records records;
    private final RowConverter converter;
    private @Nullable Records survey;
    private long surveyed;
    private boolean surveyEnded;

    /** @param file opens the file anew, for the survey */
    public TypedPass(Supplier<Records> file, Records records, RowSpec spec, ReadOptions options, FileContent content) {
        this.file = file;
        this.records = records;

        // Rejected rows have commas between them, whatever their source had.
        Records.Notation notation = content.authorship().kind() == Authorship.Kind.REJECTS
                ? Records.Notation.SEMICOLONS
                : records.notation();
        this.converter = new RowConverter(
                spec,
                records.header(),
                new ValueReader.Context(content.limits(), spec.zone(), options, notation, this));
    }

    /** Returns the source table of the change events that were read, if they have one. */
    public static Optional<String> read(
            Supplier<Records> file, RowSpec spec, ReadOptions options, FileContent content, Consumer<InputRow> rows) {
        try (Records records = file.get()) {
            new TypedPass(file, records, spec, options, content).run(rows);
            return Optional.ofNullable(records.table());
        }
    }

    /** Those that the rows so far have decided. */
    public Set<String> conventions() {
        return converter.conventions();
    }

    public void run(Consumer<InputRow> rows) {
        try {
            for (Records.Row row = records.next(); row != null; row = records.next()) {
                rows.accept(converter.convert(row));
            }
            converter.refuseLateDoubts();
        } finally {
            if (survey != null) {
                survey.close();
            }
        }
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
}
