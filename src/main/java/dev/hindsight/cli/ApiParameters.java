package dev.hindsight.cli;

import static dev.hindsight.cli.ApiParameter.choice;
import static dev.hindsight.cli.ApiParameter.flag;
import static dev.hindsight.cli.ApiParameter.number;
import static dev.hindsight.cli.ApiParameter.text;
import static dev.hindsight.cli.ApiParameter.texts;

import java.util.List;
import java.util.stream.Stream;

/** The query parameters that each command passes on. A test holds them to the OpenAPI document. */
final class ApiParameters {

    static final ApiParameter DRY_RUN = flag("dryRun", "Show what would happen, and store nothing.");

    static final List<ApiParameter> FILE = List.of(
            text("delimiter", "CHAR", "A CSV file's separator, or tab. Found from the header by default."),
            text("decimalSeparator", ".|,", "For numbers such as 1,234, which fit both."),
            choice("dateOrder", "dmy|mdy", "For dates such as 03/05/2023 in the rows, which fit both."),
            text("nullValue", "TEXT", "Text that stands for null, such as N/A."),
            text("header", "FIELDS", "The fields of a file that has no header, as in id,name,,city."),
            choice("epoch", "seconds|millis|micros", "What times that are whole numbers count, from 1970."),
            text("sheet", "NAME", "A workbook's sheet, by name or number."),
            choice("quote", "double|none", "With none, a quote in a CSV file is an ordinary character."),
            number("skipFooter", "How many rows at the end are no data."),
            text("rowsAt", "PATH", "Where in a JSON document the rows are, such as result.items."),
            choice("format", "debezium", "Read JSON as change events."),
            texts("table", "NAME", "A table whose change events are kept."));

    /** How rows are taken, be they a file's or a source's. */
    private static final List<ApiParameter> ROWS = List.of(
            number("maxRejects", "How many bad rows to set aside instead of refusing the load."),
            choice("duplicates", "refuse|first|last", "For rows of one member and time that differ."),
            choice("unknown", "refuse|ignore", "For fields that match no column."),
            choice("missing", "refuse|null|keep", "For columns that a full load lacks."),
            choice("nulls", "overwrite|keep", "With keep, a null says nothing. Not for a full load."),
            flag("allowMassDelete", "Accept a load that lacks many of the living members."),
            flag("allowMassUpdate", "Accept a full load with a blank column, or that changes many members."),
            flag("allowFuture", "Accept times more than 24 hours ahead."),
            text("fromColumn", "FIELD", "In an import, each row's start. In a merge, its time."),
            text("keyColumns", "FIELDS", "In a merge, the member that is merged."),
            text("intoColumns", "FIELDS", "In a merge, the member that it is merged into."),
            text("toColumn", "FIELD", "In an import, each row's end."),
            text("surrogateKeyColumn", "FIELD", "In an import, the keys that facts hold."),
            flag("toInclusive", "Whether a row's end is its last valid moment."),
            text("openEnd", "DATE", "One more date that means no end."),
            choice("overlaps", "refuse|trim", "With trim, a row ends where its member's next one starts."));

    static final List<ApiParameter> SUGGEST =
            joined(List.of(number("maxRejects", "How many rows with too many or too few cells to leave out.")), FILE);

    static final List<ApiParameter> LOAD = joined(
            List.of(
                    choice("mode", "incremental|full|reload|correction|import|merge", "incremental by default."),
                    text("effectiveAt", "TIME", "A date, a time or now, in place of the date in each file's name."),
                    text("feed", "NAME", "The feed whose load this is. main by default."),
                    text("label", "TEXT", "Such as a job's run id. The file's name by default."),
                    DRY_RUN),
            joined(ROWS, FILE));

    static final List<ApiParameter> SOURCE_RUN = joined(
            List.of(
                    DRY_RUN,
                    text("businessDate", "DATE", "The day that a source is read for, and that its load holds from."),
                    flag("allowBackdate", "Store a source's present rows under a day before that of one of its loads."),
                    text("label", "TEXT", "The load's label, such as a job's run id.")),
            ROWS);

    static final List<ApiParameter> TARGET_RUN = List.of(
            DRY_RUN,
            flag("rebuild", "Compare every row of a target's table, and undo changes made by hand."),
            flag("allowLoss", "Let the first run for a fact table change keys other than null and -1."));

    static final List<ApiParameter> RUN = joined(TARGET_RUN, SOURCE_RUN);

    private static final List<ApiParameter> READ = List.of(
            number("revision", "Read the dimension as it stood at this revision."),
            text("knownAt", "TIME", "Read the dimension as it stood at this time."),
            flag("escapeFormulas", "With false, text that a spreadsheet would run gets no leading ' in CSV."));

    /** These choose among versions and their columns. */
    static final List<ApiParameter> ROW_CHOICE = List.of(
            text("asOf", "TIME", "Only the members at this date or time, or now."),
            texts("filter", "COLUMN.OP.VALUE", "Only the rows that match, as in city.eq.Oslo."),
            text("search", "TEXT", "Only the rows that hold this text, in any letter case."),
            text("select", "COLUMNS", "Only these columns, joined by commas."));

    static final List<ApiParameter> EXPORT = joined(
            joined(
                    ROW_CHOICE,
                    List.of(flag("localTimes", "In CSV, write times in the dimension's zone, and not in UTC."))),
            READ);

    static final List<ApiParameter> LOOKUP = joined(
            List.of(
                    text("asOfColumn", "FIELD", "The field with each fact's time. _as_of by default."),
                    text("asOf", "TIME", "One time, or now, for all facts."),
                    text("keyColumns", "FIELDS", "The fields that hold the key, joined by commas."),
                    text("by", "COLUMNS", "Find each member by what these columns show, and not by its key."),
                    text("as", "FIELD", "The name of the field that is added."),
                    text("include", "COLUMNS", "Columns to add as well, joined by commas."),
                    choice("onMissing", "null|unknown|infer", "What a miss gives: null, -1, or an inferred member.")),
            joined(READ, FILE));

    static final List<ApiParameter> ERASE = joined(
            List.of(
                    DRY_RUN,
                    text(
                            "deletedBefore",
                            "DATE",
                            "Erase those that were deleted before this day, and have not come back."),
                    text("columns", "COLUMNS", "Erase only the values of these columns, joined by commas."),
                    flag(
                            "keepOut",
                            "With false, later loads may bring back what is erased, and no hash of a key is kept."),
                    flag("withMerged", "Whether the members that are merged with these go too."),
                    flag("evenIfUnknown", "Keep keys that no load has named out of later loads too."),
                    text("keyColumns", "FIELDS", "The file's fields that hold the key, joined by commas.")),
            FILE);

    private ApiParameters() {}

    private static List<ApiParameter> joined(List<ApiParameter> first, List<ApiParameter> second) {
        return Stream.concat(first.stream(), second.stream()).distinct().toList();
    }
}
