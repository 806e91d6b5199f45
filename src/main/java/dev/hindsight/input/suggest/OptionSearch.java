package dev.hindsight.input.suggest;

import dev.hindsight.input.cell.Records;
import dev.hindsight.input.json.WrappedRows;
import dev.hindsight.input.rows.TotalsRow;
import dev.hindsight.input.spec.ReadOptions;
import dev.hindsight.input.suggest.sample.FileSample;
import dev.hindsight.input.upload.Upload;
import dev.hindsight.model.definition.FieldNames;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.platform.Limits;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the read options that a file needs and the request did not give: where its rows are, where they end, and its word for null. */
final class OptionSearch {

    private static final Pattern NAME_OF_ROWS =
            Pattern.compile("(?i)(.*\\.)?(items|data|results?|rows|records|values?|entries|content|hits)");

    private OptionSearch() {}

    /** Gives the upload's own options together with those that were found. */
    static ReadOptions neededBy(Upload upload, Limits limits) {
        ReadOptions given = upload.options();
        return switch (upload.kind()) {
            case JSON ->
                given.rowsAt() != null || upload.ordered() ? given : given.orElse(found(null, 0, rowsAt(upload)));
            case CSV, TSV -> withNullValue(upload, withTotals(upload, ofCsv(upload), limits));
            case WORKBOOK -> withNullValue(upload, withTotals(upload, withFooter(upload, given), limits));
            default -> given;
        };
    }

    /** A document that starts with an identifier is a row itself, unless its array has a name such as {@code items}. */
    private static @Nullable String rowsAt(Upload upload) {
        WrappedRows rows = upload.wrappedRows(NAME_OF_ROWS.asMatchPredicate()).orElse(null);
        if (rows == null) {
            return null;
        }
        try (Records records = FileSample.open(upload)) {
            Records.Row document = Objects.requireNonNull(records.next());
            boolean identified = FieldNames.normalize(document.fields().get(0)).endsWith("id");
            boolean isRow = records.next() != null
                    || (identified && !NAME_OF_ROWS.matcher(rows.path()).matches());
            return isRow ? null : rows.path();
        } catch (Problem tooLargeForARow) {
            return rows.path();
        }
    }

    private static ReadOptions ofCsv(Upload upload) {
        ReadOptions given = upload.options();
        try {
            return withFooter(upload, given);
        } catch (Problem unreadable) {
            if (given.quote() != null) {
                throw unreadable;
            }
            // Quotes that do not pair up may be in the footer only, or be ordinary characters throughout.
            ReadOptions bare = withFooter(upload, given.orElse(found(ReadOptions.Quote.NONE, 0, null)));
            ReadOptions footerOnly = given.orElse(found(null, bare.footerRows(), null));
            if (bare.footerRows() > 0 && isReadable(upload, footerOnly)) {
                return footerOnly;
            } else if (quotesAreOrdinary(upload, bare)) {
                return bare;
            }
            throw unreadable;
        }
    }

    private static ReadOptions withFooter(Upload upload, ReadOptions options) {
        try (Records records = read(upload, options)) {
            return options.orElse(found(null, FooterSearch.rowsIn(records), null));
        }
    }

    /** A row that sums the others belongs to the footer, whatever its label. */
    private static ReadOptions withTotals(Upload upload, ReadOptions options, Limits limits) {
        long more =
                upload.options().skipFooter() == null ? TotalsRow.footerRows(() -> read(upload, options), limits) : 0;
        return more > 0
                ? found(null, options.footerRows() + Math.toIntExact(more), null)
                        .orElse(options)
                : options;
    }

    private static ReadOptions withNullValue(Upload upload, ReadOptions options) {
        try (Records records = read(upload, options)) {
            String marker = NullMarkerSearch.in(records).orElse(null);
            return options.orElse(
                    new ReadOptions(null, null, null, null, marker, null, null, null, null, List.of(), null, null));
        }
    }

    private static boolean isReadable(Upload upload, ReadOptions options) {
        try {
            withFooter(upload, options);
            return true;
        } catch (Problem unreadable) {
            return false;
        }
    }

    /**
     * Quotes are ordinary characters if every row then has the header's width, and they enclose no more cells than they merely
     * start. A quote that only the last row opens is more likely a file that was cut off.
     */
    private static boolean quotesAreOrdinary(Upload upload, ReadOptions bare) {
        long enclosing = 0;
        long stray = 0;
        long openedInLastRow = 0;
        try (Records records = read(upload, bare)) {
            for (Records.Row row = records.next(); row != null; row = records.next()) {
                if (row.fault() != null || row.fields().get(0).startsWith("\"")) {
                    return false;
                }
                openedInLastRow = 0;
                for (Object cell : row.cells()) {
                    if (cell instanceof String text && text.startsWith("\"")) {
                        boolean encloses = text.length() > 1 && text.endsWith("\"");
                        enclosing += encloses ? 1 : 0;
                        stray += encloses ? 0 : 1;
                        openedInLastRow += text.indexOf('"', 1) < 0 ? 1 : 0;
                    }
                }
            }
        }
        return stray - openedInLastRow >= Math.max(enclosing, 1);
    }

    private static Records read(Upload upload, ReadOptions options) {
        return FileSample.open(upload.withOptions(options, ReadOptions.NONE));
    }

    private static ReadOptions found(ReadOptions.@Nullable Quote quote, int footerRows, @Nullable String rowsAt) {
        return new ReadOptions(
                null,
                null,
                null,
                null,
                null,
                null,
                quote,
                footerRows == 0 ? null : footerRows,
                rowsAt,
                List.of(),
                null,
                null);
    }
}
