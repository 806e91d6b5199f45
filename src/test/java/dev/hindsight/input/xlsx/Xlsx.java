package dev.hindsight.input.xlsx;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Writes a workbook from its XML, so that a test can store what any program might. */
public final class Xlsx {

    private static final String LINK =
            "<Relationship Id='%s' Type='http://schemas.openxmlformats.org/officeDocument/2006/relationships/%s' Target='%s'/>";

    private final Map<String, String> parts = new LinkedHashMap<>();
    private final StringBuilder sheets = new StringBuilder();
    private final StringBuilder links = new StringBuilder();
    private String properties = "";
    private String calculation = "";

    public static String row(String... cells) {
        return "<row>" + String.join("", cells) + "</row>";
    }

    public static String texts(String... cells) {
        return Stream.of(cells)
                .map(cell -> "<c t='inlineStr'><is><t>" + cell + "</t></is></c>")
                .collect(Collectors.joining("", "<row>", "</row>"));
    }

    public Xlsx sheet(String attributes, String... rows) {
        String id = "sheet" + parts.size();
        sheets.append("<sheet " + attributes + " r:id='" + id + "'/>");
        return part(id, "worksheet", "<worksheet><sheetData>" + String.join("", rows) + "</sheetData></worksheet>");
    }

    public Xlsx strings(String items) {
        return part("strings", "sharedStrings", "<sst>" + items + "</sst>");
    }

    /** Style 1 is the built-in date, and style 2 has this format. */
    Xlsx format(String code) {
        return part(
                "styles",
                "styles",
                "<styleSheet><numFmts><numFmt numFmtId='164' formatCode='" + code + "'/></numFmts>"
                        + "<cellStyleXfs><xf numFmtId='14'/></cellStyleXfs>"
                        + "<cellXfs><xf numFmtId='0'/><xf numFmtId='14'/><xf numFmtId='164'/></cellXfs></styleSheet>");
    }

    Xlsx styles(String cellStyles) {
        return part("styles", "styles", "<styleSheet><cellXfs>" + cellStyles + "</cellXfs></styleSheet>");
    }

    Xlsx leftToCalculate() {
        calculation = "<calcPr fullCalcOnLoad='1'/>";
        return this;
    }

    Xlsx from1904() {
        properties = "<workbookPr date1904='1'/>";
        return this;
    }

    public byte[] bytes() {
        parts.put(
                "_rels/.rels",
                "<Relationships>" + LINK.formatted("a", "officeDocument", "/xl/book.xml") + "</Relationships>");
        parts.put(
                "xl/book.xml",
                "<workbook xmlns:r='urn:r'>" + properties + "<sheets>" + sheets + "</sheets>" + calculation
                        + "</workbook>");
        parts.put("xl/_rels/book.xml.rels", "<Relationships>" + links + "</Relationships>");
        var bytes = new ByteArrayOutputStream();
        try (var zip = new ZipOutputStream(bytes)) {
            for (Map.Entry<String, String> part : parts.entrySet()) {
                zip.putNextEntry(new ZipEntry(part.getKey()));
                zip.write(part.getValue().getBytes(UTF_8));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    private Xlsx part(String id, String type, String xml) {
        links.append(LINK.formatted(id, type, id + ".xml"));
        parts.put("xl/" + id + ".xml", xml);
        return this;
    }
}
