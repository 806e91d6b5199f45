package dev.hindsight.input.xlsx;

import dev.hindsight.input.cell.Cells;
import dev.hindsight.input.cell.Cells.Unreadable;
import dev.hindsight.input.cell.Refusals;
import dev.hindsight.input.file.Authorship;
import dev.hindsight.input.value.IsoTimes;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.platform.Limits;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import javax.xml.stream.XMLStreamException;
import org.jspecify.annotations.Nullable;

/** The rows of one sheet that have anything in them. */
final class SheetRows {

    /**
     * A row of the sheet.
     *
     * @param line its number in the spreadsheet
     * @param cells its cells, up to the last that is not empty
     */
    record Line(int line, List<@Nullable Object> cells) {}

    /** What a workbook says of its formulas' saved results. */
    enum Formulas {
        CALCULATED,
        /** The workbook asks to be calculated when opened. A program that cannot calculate saves 0 or nothing as a result. */
        LEFT_TO_EXCEL
    }

    /** This is twice as many rows as Excel allows. */
    private static final int MAX_LINES = 1 << 21;

    private final WorkbookXml xml;
    private final SharedStrings strings;
    private final CellStyles styles;
    private final Formulas formulas;
    private final boolean keepsBlankText;
    private final Limits limits;
    private int line;
    private long characters;
    private boolean ended;

    SheetRows(
            WorkbookXml xml,
            SharedStrings strings,
            CellStyles styles,
            Formulas formulas,
            Authorship authorship,
            Limits limits) {
        this.keepsBlankText = authorship.isOwn();
        this.xml = xml;
        this.strings = strings;
        this.styles = styles;
        this.formulas = formulas;
        this.limits = limits;
    }

    @Nullable
    Line next() throws IOException, XMLStreamException {
        while (!ended && xml.find("row", "sheetData")) {
            xml.renew();
            line = Math.max(line + 1, number(xml.attribute("r")));
            if (line > MAX_LINES) {
                throw ErrorCode.LIMIT_EXCEEDED.problem("The sheet has more rows than a workbook can. Send it as CSV.");
            }
            List<@Nullable Object> cells = cells();
            if (!cells.isEmpty()) {
                return new Line(line, cells);
            }
        }
        ended = true;
        xml.finish();
        strings.finish();
        return null;
    }

    /** How much text the sheet has given. With shared strings, that can be far more than the workbook holds. */
    long characters() {
        return characters;
    }

    private List<@Nullable Object> cells() throws XMLStreamException {
        var cells = new ArrayList<@Nullable Object>();
        long start = characters;
        for (int column = 0; xml.find("c", "row"); column++) {
            column = Math.max(column, column(xml.attribute("r")));
            Object cell = cell();
            count(cell instanceof Unreadable unreadable ? unreadable.shown() : cell, start);
            if (cell == null
                    || (!keepsBlankText
                            && cell instanceof String text
                            && Cells.strip(text).isEmpty())) {
                continue;
            }
            if (column >= limits.fields()) {
                throw Refusals.tooManyFields(limits, 0);
            }
            while (cells.size() < column) {
                cells.add(null);
            }
            cells.add(cell);
        }
        return cells;
    }

    private void count(@Nullable Object cell, long startOfRow) {
        int length = cell instanceof String text ? text.length() : 0;
        characters += length;
        if (length > limits.cellSize().toBytes()) {
            throw Refusals.cellTooLarge(limits, 0);
        } else if (characters - startOfRow > limits.rowSize().toBytes()) {
            throw Refusals.rowTooLarge(limits);
        } else if (characters > limits.expandedSize().toBytes()) {
            throw Refusals.expandsTooFar(limits);
        }
    }

    private @Nullable Object cell() throws XMLStreamException {
        String type = xml.attribute("t");
        int style = number(xml.attribute("s"));
        String stored = null;
        String formula = null;
        for (String name = xml.nextWithin("c"); name != null; name = xml.nextWithin("c")) {
            switch (name) {
                case "v" -> stored = xml.text();
                case "is" -> stored = xml.richText("is");
                case "f" -> formula = xml.text();
                default -> {}
            }
        }
        if (formula != null && !isResult(stored, type)) {
            return new Unreadable(
                    "=" + formula,
                    "A formula that was never calculated, so its result was never saved. Open the workbook in Excel and save it.");
        } else if (stored == null || (stored.isEmpty() && !type.equals("inlineStr"))) {
            return null;
        }
        return switch (type) {
            case "s" -> strings.get(number(stored));
            case "str" -> WorkbookXml.unescaped(stored);
            case "inlineStr" -> stored;
            case "b" -> stored.equals("1") || stored.equals("true");
            case "e" -> new Unreadable(stored, "The cell holds an error. Mend it, or set nullValue to it.");
            case "d" -> Objects.requireNonNullElse(IsoTimes.read(stored), stored);
            default -> styles.cell(stored.strip(), style);
        };
    }

    private boolean isResult(@Nullable String stored, String type) {
        if (stored == null) {
            return false;
        } else if (stored.isEmpty()) {
            return type.equals("str") && formulas == Formulas.CALCULATED;
        }
        boolean placeholder = (type.isEmpty() || type.equals("n")) && (stored.equals("0") || stored.equals("0.0"));
        return formulas == Formulas.CALCULATED || !placeholder;
    }

    /** The column of a reference such as {@code AB12}, counted from 0, or -1 if the reference names none. */
    private static int column(String reference) {
        int column = 0;
        for (int i = 0; i < Math.min(reference.length(), 4) && reference.charAt(i) >= 'A'; i++) {
            column = column * 26 + (Character.toUpperCase(reference.charAt(i)) - 'A' + 1);
        }
        return column - 1;
    }

    private static int number(String digits) {
        int number = digits.isEmpty() ? 0 : Integer.parseInt(digits.strip());
        if (number < 0) {
            throw new NumberFormatException("Negative index");
        }
        return number;
    }
}
