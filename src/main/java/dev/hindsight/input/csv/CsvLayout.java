package dev.hindsight.input.csv;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import dev.hindsight.input.file.FileContent;
import dev.hindsight.input.file.FileMedia;
import dev.hindsight.input.file.HeaderSearch;
import dev.hindsight.input.file.HeaderSearch.Found;
import dev.hindsight.input.rows.FieldMatcher;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * How a CSV file is laid out.
 *
 * @param titleLines the lines above the header
 */
public record CsvLayout(char separator, int titleLines) {

    private static final int SEARCHED_CHARACTERS = 64 * 1024;
    private static final Pattern SEPARATOR_LINE =
            Pattern.compile("(?i)\"?sep=([^\\r\\n])\"?[,;\\t ]*+(?=[\\r\\n]|\\z)");

    /** Takes the separator and the row that make the most of the wanted columns' names. */
    static CsvLayout of(FileContent content, @Nullable Character stated, FieldMatcher matcher) {
        String top = top(content);
        String usual = content.media().kind() == FileMedia.Kind.TSV ? "\t,;|" : ",;\t|";
        Matcher excelHint = SEPARATOR_LINE.matcher(top);
        boolean hinted = excelHint.lookingAt() && canSeparate(excelHint.group(1).charAt(0));
        String candidates = stated != null ? stated.toString() : hinted ? excelHint.group(1) : usual;

        int skipped = hinted ? 1 : 0;
        var layout = new CsvLayout(candidates.charAt(0), skipped);
        Found best = null;
        for (int i = 0; i < candidates.length() && (best == null || !best.isCertain()); i++) {
            var lines = new ArrayList<Integer>();
            List<List<String>> rows = rows(top, new CsvLayout(candidates.charAt(i), skipped), lines);
            Found found = rows.isEmpty() ? null : HeaderSearch.in(rows, matcher);
            if (found != null && (best == null || Found.BY_MERIT.compare(found, best) > 0)) {
                best = found;
                layout = new CsvLayout(candidates.charAt(i), lines.get(found.index()));
            }
        }
        return layout;
    }

    public static boolean canSeparate(char c) {
        return !Character.isLetterOrDigit(c) && !Character.isSurrogate(c) && "\"\r\n\0".indexOf(c) < 0;
    }

    CsvReader.CsvReaderBuilder parser() {
        return CsvReader.builder()
                .fieldSeparator(separator)
                .trimWhitespacesAroundQuotes(true)
                .allowUnclosedQuote(false)
                .skipEmptyLines(false)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE);
    }

    private static String top(FileContent content) {
        try (Reader text = content.text(content.bytes())) {
            char[] top = new char[SEARCHED_CHARACTERS];
            return new String(top, 0, IOUtils.read(text, top));
        } catch (IOException e) {
            throw content.unreadable(e, 0);
        }
    }

    /** The first rows with anything in them, noting how many lines are above each. */
    private static List<List<String>> rows(String top, CsvLayout layout, List<Integer> lines) {
        var rows = new ArrayList<List<String>>();
        int line = layout.titleLines();
        for (int attempt = 0; attempt < HeaderSearch.ROWS; attempt++) {
            try {
                CsvReader<CsvRecord> reader = layout.parser().ofCsvRecord(new StringReader(top));
                reader.skipLines(line);
                for (CsvRecord row : reader) {
                    if (HeaderSearch.filled(row.getFields()) > 0) {
                        rows.add(row.getFields());
                        lines.add((int) row.getStartingLineNumber() - 1);
                    }
                    if (rows.size() == HeaderSearch.ROWS) {
                        break;
                    }
                    line = (int) row.getStartingLineNumber();
                }
                break;
            } catch (CsvParseException e) {
                // A title is free text, whose quotes need not pair up.
                line++;
            }
        }
        return rows;
    }
}
