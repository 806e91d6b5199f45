package dev.hindsight.input.csv;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import dev.hindsight.input.file.FileContent;
import dev.hindsight.input.file.FileMedia;
import dev.hindsight.input.file.HeaderSearch;
import dev.hindsight.input.file.HeaderSearch.Found;
import dev.hindsight.input.spec.FieldMatcher;
import dev.hindsight.input.spec.ReadOptions;
import dev.hindsight.input.spec.ReadOptions.Quote;
import dev.hindsight.model.problem.ErrorCode;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;

/**
 * How a CSV file is laid out.
 *
 * @param titleLines the lines above the header
 */
public record CsvLayout(char separator, Quote quote, long titleLines) {

    /** The library must have a quote character. Decoded text never has this half of a pair at the start of a cell. */
    private static final char NO_QUOTE = Character.MIN_LOW_SURROGATE;

    private static final char HIVE_SEPARATOR = 1;
    private static final int SEARCHED_CHARACTERS = 64 * 1024;
    private static final Pattern SEPARATOR_LINE =
            Pattern.compile("(?i)\"?sep=([^\\r\\n])\"?[,;\\t ]*+(?=[\\r\\n]|\\z)");

    private record TopRow(int linesAbove, List<String> cells) {}

    /** Chooses the separator and the header row under which most of the wanted columns are named. */
    static CsvLayout of(FileContent content, ReadOptions options, FieldMatcher matcher) {
        Character stated = options.separator();
        Quote quote = Objects.requireNonNullElse(options.quote(), Quote.DOUBLE);
        String top = top(content);
        String usual = content.media().kind() == FileMedia.Kind.TSV ? "\t,;|" : ",;\t|";
        Matcher excelHint = SEPARATOR_LINE.matcher(top);
        boolean hinted = excelHint.lookingAt()
                && ReadOptions.canSeparate(excelHint.group(1).charAt(0));
        String candidates = stated != null ? stated.toString() : hinted ? excelHint.group(1) : usual;

        int skipped = hinted ? 1 : 0;
        var layout = new CsvLayout(candidates.charAt(0), quote, skipped);
        if (!options.fieldNames().isEmpty()) {
            layout = candidates.length() == 1 || options.fieldNames().size() == 1
                    ? layout
                    : layout.fitting(top, candidates + HIVE_SEPARATOR, options);
            HeaderSearch.requireNone(cells(top, layout, options), options.fieldNames(), matcher);
            return layout;
        }
        Found best = null;
        for (int i = 0; i < candidates.length() && (best == null || !best.isCertain()); i++) {
            List<TopRow> lines = rows(top, new CsvLayout(candidates.charAt(i), quote, skipped), options.footerRows());
            List<List<String>> rows = lines.stream().map(TopRow::cells).toList();
            Found found = rows.isEmpty() ? null : HeaderSearch.in(rows, matcher);
            if (found != null && (best == null || Found.BY_MERIT.compare(found, best) > 0)) {
                best = found;
                layout = new CsvLayout(
                        candidates.charAt(i), quote, lines.get(found.index()).linesAbove());
            }
        }
        return layout;
    }

    /** With no header to tell, the separator is the one that gives most rows a cell for each name. */
    private CsvLayout fitting(String top, String candidates, ReadOptions options) {
        record Fit(CsvLayout layout, long rows, int firstWidth) {}
        int width = options.fieldNames().size();
        List<Fit> fits = candidates
                .chars()
                .mapToObj(candidate -> {
                    var layout = new CsvLayout((char) candidate, quote, titleLines);
                    List<List<String>> rows = cells(top, layout, options);
                    return new Fit(
                            layout,
                            rows.stream().filter(row -> row.size() == width).count(),
                            rows.isEmpty() ? 0 : rows.get(0).size());
                })
                .sorted(Comparator.comparing(Fit::rows)
                        .thenComparing(Fit::firstWidth)
                        .thenComparing(fit -> fit.layout().isUnlikeText())
                        .reversed())
                .toList();
        Fit best = fits.get(0);
        if (best.rows() > 0
                && best.rows() == fits.get(1).rows()
                && !best.layout().isUnlikeText()) {
            throw ErrorCode.MALFORMED_BODY.problem(
                    "Both '%s' and '%s' could separate the cells. Say which does with delimiter=."
                            .formatted(best.layout().separator, fits.get(1).layout().separator));
        }
        return best.layout();
    }

    private boolean isUnlikeText() {
        return Character.isISOControl(separator);
    }

    private static List<List<String>> cells(String top, CsvLayout layout, ReadOptions options) {
        return rows(top, layout, options.footerRows()).stream()
                .map(TopRow::cells)
                .toList();
    }

    CsvReader.CsvReaderBuilder parser() {
        return CsvReader.builder()
                .fieldSeparator(separator)
                .quoteCharacter(quote == Quote.NONE ? NO_QUOTE : '"')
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

    /** The first rows with anything in them, but for a footer that is among them. */
    private static List<TopRow> rows(String top, CsvLayout layout, int footerRows) {
        var rows = new ArrayList<TopRow>();
        int line = (int) layout.titleLines();
        for (int attempt = 0; attempt < HeaderSearch.ROWS && rows.size() < HeaderSearch.ROWS; attempt++) {
            try {
                CsvReader<CsvRecord> reader = layout.parser().ofCsvRecord(new StringReader(top));
                reader.skipLines(line);
                for (CsvRecord row : reader) {
                    line = (int) row.getStartingLineNumber();
                    if (HeaderSearch.filled(row.getFields()) > 0) {
                        rows.add(new TopRow(line - 1, row.getFields()));
                    }
                    if (rows.size() == HeaderSearch.ROWS) {
                        break;
                    }
                }
                break;
            } catch (CsvParseException e) {
                // Titles and footers are free text, whose quotes need not pair up.
                rows.add(new TopRow(line++, List.of()));
            }
        }
        boolean wholeFile = top.length() < SEARCHED_CHARACTERS && rows.size() < HeaderSearch.ROWS;
        return rows.stream()
                .limit(Math.max(rows.size() - (wholeFile ? footerRows : 0), 0))
                .filter(row -> !row.cells().isEmpty())
                .toList();
    }
}
