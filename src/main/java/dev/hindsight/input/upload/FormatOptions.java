package dev.hindsight.input.upload;

import dev.hindsight.input.file.FileMedia;
import dev.hindsight.input.spec.ReadOptions;
import dev.hindsight.model.problem.ErrorCode;
import java.util.List;

/** Which read options apply to which format. */
final class FormatOptions {

    private final boolean json;
    private final boolean events;
    private final boolean jsonDocument;
    private final boolean csv;
    private final boolean workbook;

    private FormatOptions(FileMedia media, ReadOptions all) {
        this.json = media.isJson();
        this.events = json && all.format() == ReadOptions.Format.DEBEZIUM;
        this.jsonDocument = media.kind() == FileMedia.Kind.JSON && !events;
        this.csv = media.isCsv();
        this.workbook = media.kind() == FileMedia.Kind.WORKBOOK;
    }

    /** A request's option that does not apply to the format is refused. A default that does not is left out. */
    static ReadOptions resolve(FileMedia media, ReadOptions given, ReadOptions defaults) {
        ReadOptions all = given.orElse(defaults);
        all.check();
        var format = new FormatOptions(media, all);
        format.requireApplicable(given);
        return format.applicable(all);
    }

    private void requireApplicable(ReadOptions given) {
        require(json || given.format() == null, "format=debezium", "JSON and JSON Lines");
        require(csv || given.delimiter() == null, "delimiter", "CSV");
        require(workbook || given.sheet() == null, "sheet", "Excel workbooks");
        require(csv || given.quote() == null, "quote", "CSV");
        require(csv || workbook || given.skipFooter() == null, "skipFooter", "CSV and Excel workbooks");
        require(csv || workbook || given.fieldNames().isEmpty(), "header", "CSV and Excel workbooks");
        require(jsonDocument || given.rowsAt() == null, "rowsAt", "a JSON document of plain rows");
        require(events || given.table().isEmpty(), "table", "format=debezium");
    }

    private ReadOptions applicable(ReadOptions all) {
        return new ReadOptions(
                json ? all.format() : null,
                csv ? all.delimiter() : null,
                all.decimalSeparator(),
                all.dateOrder(),
                all.nullValue(),
                workbook ? all.sheet() : null,
                csv ? all.quote() : null,
                csv || workbook ? all.skipFooter() : null,
                jsonDocument ? all.rowsAt() : null,
                events ? all.table() : List.of(),
                csv || workbook ? all.header() : null,
                all.epoch());
    }

    private static void require(boolean applies, String option, String formats) {
        if (!applies) {
            throw ErrorCode.INVALID_PARAMETER.problem(
                    option + " is for " + formats + " only. Leave it out, or check the Content-Type.");
        }
    }
}
