package dev.hindsight.output;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import dev.hindsight.model.ColumnType;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.regex.Pattern;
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

    private static final String FORMULA_STARTS = "=+-@\t\r\n";
    private static final Pattern PLAIN_NUMBER = Pattern.compile("[+-]?(\\d++(\\.\\d*+)?|\\.\\d++)([eE][+-]?\\d++)?");

    private final CsvWriter writer;
    private final Formulas formulas;

    public CsvOutput(OutputStream out, Formulas formulas) {
        this.writer = CsvWriter.builder().quoteStrategy(QuoteStrategies.EMPTY).build(out, StandardCharsets.UTF_8);
        this.formulas = formulas;
    }

    public void row(List<? extends @Nullable Object> values) {
        row(List.of(), values);
    }

    /** The untouched cells come first, exactly as they are. */
    public void row(List<@Nullable String> untouched, List<? extends @Nullable Object> values) {
        CsvWriter.CsvWriterRecord record = writer.writeRecord();
        untouched.forEach(record::writeField);
        values.forEach(value -> record.writeField(value == null ? null : cell(value)));
        record.endRecord();
    }

    public void flush() throws IOException {
        writer.flush();
    }

    private String cell(Object value) {
        String text = ColumnType.text(value);
        boolean formula = formulas == Formulas.ESCAPE
                && value instanceof String
                && (startsFormula(text) || startsFormula(text.stripLeading()))
                && !PLAIN_NUMBER.matcher(text).matches();
        return formula ? "'" + text : text;
    }

    private static boolean startsFormula(String text) {
        return !text.isEmpty() && FORMULA_STARTS.indexOf(text.charAt(0)) >= 0;
    }
}
