package dev.hindsight.input.csv;

import de.siegmar.fastcsv.reader.CsvParseException;
import dev.hindsight.input.ReadOptions;
import dev.hindsight.input.RowSpec;
import dev.hindsight.input.file.FileContent;
import dev.hindsight.input.file.HeaderSearch;
import dev.hindsight.input.file.QuotedCell;
import dev.hindsight.input.file.Spaces;
import dev.hindsight.input.file.TableRows;
import dev.hindsight.input.rows.FieldMatcher;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Knows by its first rows a file whose writer puts quotes around all cells, or around all text. */
public final class QuotedThroughout {

    private QuotedThroughout() {}

    /** It is if the quotes pair up, and enclose every name of the header or every value of the rows. */
    public static boolean is(FileContent content, ReadOptions options, RowSpec spec) {
        CsvLayout bare = CsvLayout.of(content, options, new FieldMatcher(spec));
        var layout = new CsvLayout(bare.separator(), ReadOptions.Quote.DOUBLE, bare.titleLines());
        List<Boolean> quotedRows = new ArrayList<>();
        try (var lines = new CsvLines(content, content.bytes(), layout, Spaces.KEEP)) {
            // The limit on empty rows is left to the reading itself, so they count here.
            @Nullable Object[] cells;
            for (int read = 0; read < HeaderSearch.ROWS && (cells = lines.next()) != null; read++) {
                if (!TableRows.isBlank(cells)) {
                    quotedRows.add(
                            Arrays.stream(cells).filter(Objects::nonNull).allMatch(QuotedCell.class::isInstance));
                }
            }
        } catch (CsvParseException | UncheckedIOException unpairedOrUnreadable) {
            return false;
        }
        int header = options.fieldNames().isEmpty() ? 1 : 0;
        int end = quotedRows.size() - options.footerRows();
        return end > header
                && ((header == 1 && quotedRows.get(0))
                        || !quotedRows.subList(header, end).contains(false));
    }
}
