package dev.hindsight.output;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import dev.hindsight.input.cell.Cells;
import dev.hindsight.input.cell.QuotedCell;
import dev.hindsight.input.csv.FormulaEscapes;
import dev.hindsight.model.value.ColumnType;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes canonical values as CSV. Null is an empty cell, and the empty text a quoted one. */
public final class CsvOutput {

    /** What becomes of text that a spreadsheet would run. */
    public enum Formulas {
        ESCAPE,
        KEEP;

        public static Formulas of(@Nullable Boolean escapeFormulas) {
            return Boolean.FALSE.equals(escapeFormulas) ? KEEP : ESCAPE;
        }
    }

    public static final String ESCAPE_FORMULAS =
            "In CSV, text that a spreadsheet would run gets a leading `'`, unless this is false";

    private final CsvWriter writer;
    private final Formulas formulas;
    private List<? extends @Nullable Object> untouchedCells = List.of();
    private List<? extends @Nullable Object> ownValues = List.of();

    /** Quotes around the surrogate key tell a load that the row's leading {@code '} is real. Other readers pass over them. */
    private boolean quotesIntegers;

    public CsvOutput(OutputStream out, Formulas formulas) {
        this.writer = CsvWriter.builder().quoteStrategy(new Quoting()).build(out, StandardCharsets.UTF_8);
        this.formulas = formulas;
    }

    public void row(List<? extends @Nullable Object> values) {
        row(List.of(), values);
    }

    /** Writes the untouched cells exactly as they are, and then the values. Each cell is text, or a {@link QuotedCell}. */
    public void row(List<? extends @Nullable Object> untouched, List<? extends @Nullable Object> values) {
        untouchedCells = untouched;
        ownValues = values;
        quotesIntegers = wouldSeemEscaped(values);
        CsvWriter.CsvWriterRecord record = writer.writeRecord();
        untouched.forEach(cell -> record.writeField(cell == null ? null : cell.toString()));
        values.forEach(value -> record.writeField(value == null ? null : cell(value)));
        record.endRecord();
    }

    /** Whether a load would take a real {@code '} off one of these values, unless it is told otherwise. */
    public boolean wouldSeemEscaped(List<? extends @Nullable Object> values) {
        return formulas == Formulas.KEEP
                && values.stream().anyMatch(value -> value instanceof String text && FormulaEscapes.looksEscaped(text));
    }

    public void flush() throws IOException {
        writer.flush();
    }

    private String cell(Object value) {
        String text = ColumnType.text(value);
        return formulas == Formulas.ESCAPE && value instanceof String ? FormulaEscapes.add(text) : text;
    }

    /** Quotes what would not load back otherwise: the empty text, and text with spaces around it. */
    private final class Quoting implements QuoteStrategy {

        @Override
        public boolean quoteEmpty(int line, int field) {
            return true;
        }

        @Override
        public boolean quoteValue(int line, int field, String text) {
            return field < untouchedCells.size()
                    ? untouchedCells.get(field) instanceof QuotedCell
                    : (quotesIntegers && ownValues.get(field - untouchedCells.size()) instanceof Long)
                            || Cells.isSpace(text.charAt(0))
                            || Cells.isSpace(text.charAt(text.length() - 1));
        }
    }
}
