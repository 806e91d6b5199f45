package dev.hindsight.input.csv;

import de.siegmar.fastcsv.reader.CsvParseException;
import dev.hindsight.input.cell.QuotedCell;
import dev.hindsight.input.cell.Spaces;
import dev.hindsight.input.file.FileContent;
import dev.hindsight.input.file.HeaderSearch;
import dev.hindsight.input.file.TableRows;
import dev.hindsight.input.spec.FieldMatcher;
import dev.hindsight.input.spec.ReadOptions;
import dev.hindsight.input.spec.RowSpec;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Knows by its first rows a file whose writer puts quotes around all cells, or around all text. */
public final class QuotedThroughout {

    private QuotedThroughout() {}

    /**
     * A file is quoted throughout if quotes enclose every value, or every name of the header and some value. A writer that does not double the
     * quotes inside a value leaves quotes that do not pair up, so the rows are also read as if they had none.
     */
    public static boolean is(FileContent content, ReadOptions options, RowSpec spec) {
        CsvLayout bare = CsvLayout.of(content, options, new FieldMatcher(spec));
        return Stream.of(ReadOptions.Quote.values())
                .map(quote -> new CsvLayout(bare.separator(), quote, bare.titleLines()))
                .anyMatch(layout -> areQuoted(quotesOfFirstRows(content, layout), options));
    }

    private static boolean areQuoted(List<Set<Boolean>> rows, ReadOptions options) {
        int header = options.fieldNames().isEmpty() ? 1 : 0;
        Set<Boolean> values = rows.stream()
                .limit(Math.max(rows.size() - options.footerRows(), 0))
                .skip(header)
                .flatMap(Set::stream)
                .collect(Collectors.toSet());
        return values.contains(true)
                && (!values.contains(false) || (header == 1 && !rows.get(0).contains(false)));
    }

    /** Whether each row's cells are in quotes. There are no rows if the file cannot be read in this layout. */
    private static List<Set<Boolean>> quotesOfFirstRows(FileContent content, CsvLayout layout) {
        List<Set<Boolean>> rows = new ArrayList<>();
        try (var lines = new CsvLines(content, content.bytes(), layout, Spaces.KEEP)) {
            // The limit on empty rows is left to the reading itself, so they count here.
            @Nullable Object[] cells;
            for (int read = 0; read < HeaderSearch.ROWS && (cells = lines.next()) != null; read++) {
                if (!TableRows.isBlank(cells)) {
                    rows.add(Arrays.stream(cells)
                            .filter(Objects::nonNull)
                            .map(QuotedThroughout::isQuoted)
                            .collect(Collectors.toSet()));
                }
            }
            return rows;
        } catch (CsvParseException | UncheckedIOException unpairedOrUnreadable) {
            return List.of();
        }
    }

    private static boolean isQuoted(Object cell) {
        return cell instanceof QuotedCell
                || (cell instanceof String text && text.length() > 1 && text.startsWith("\"") && text.endsWith("\""));
    }
}
