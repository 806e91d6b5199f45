package dev.hindsight.input.xlsx;

import dev.hindsight.input.file.Authorship;
import dev.hindsight.input.file.FileContent;
import dev.hindsight.input.file.ZipArchive;
import dev.hindsight.input.spec.FieldBinding;
import dev.hindsight.input.value.Numbers;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.platform.Limits;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import javax.xml.stream.XMLStreamException;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Finds the parts of an {@code .xlsx} file. They are streamed here rather than by a spreadsheet library, since those
 * hold the shared strings in memory and need a file with a name.
 */
final class WorkbookParts implements AutoCloseable {

    private record Link(String id, String type, String part) {}

    private record Sheet(String name, String link, boolean visible) {}

    private final Limits limits;
    private final Authorship authorship;
    private final List<Closeable> resources = new ArrayList<>();
    private final ZipArchive zip;

    WorkbookParts(FileContent content) throws IOException {
        this.limits = content.limits();
        this.authorship = content.authorship();
        this.zip = new ZipArchive(content.spool(), limits);
        resources.add(zip);
    }

    /** The sheet of that name or number, or the first that is not hidden. */
    SheetRows sheet(@Nullable String wanted) throws IOException, XMLStreamException {
        String main = partOf(links(""), link -> link.type().endsWith("/officeDocument"))
                .orElse("xl/workbook.xml");
        var sheets = new ArrayList<Sheet>();
        CellStyles.Epoch epoch = CellStyles.Epoch.YEAR_1900;
        SheetRows.Formulas formulas = SheetRows.Formulas.CALCULATED;
        boolean pastSheets = false;
        WorkbookXml xml = open(main);
        for (String name = xml.nextWithin("workbook"); name != null; name = xml.nextWithin("workbook")) {
            pastSheets |= name.equals("definedName");
            if (pastSheets) {
                xml.renew(); // Defined names can run to megabytes, and are not kept.
            }
            if (name.equals("sheet") && !pastSheets) {
                boolean visible = List.of("", "visible").contains(xml.attribute("state"));
                sheets.add(new Sheet(xml.attribute("name"), xml.attribute("id"), visible));
            } else if (name.equals("workbookPr") && xml.isSet("date1904")) {
                epoch = CellStyles.Epoch.YEAR_1904;
            } else if (name.equals("calcPr") && xml.isSet("fullCalcOnLoad")) {
                formulas = SheetRows.Formulas.LEFT_TO_EXCEL;
            }
        }
        Sheet sheet = choose(sheets, wanted);
        List<Link> links = links(main);
        Optional<String> styles = partOf(links, link -> link.type().endsWith("/styles"));
        Optional<String> strings = partOf(links, link -> link.type().endsWith("/sharedStrings"));
        var shared = new SharedStrings(strings.isPresent() ? open(strings.get()) : null, limits);
        resources.add(shared);
        return new SheetRows(
                open(partOf(links, link -> link.id().equals(sheet.link())).orElse("")),
                shared,
                new CellStyles(styles.isPresent() ? open(styles.get()) : null, epoch),
                formulas,
                authorship,
                limits);
    }

    @Override
    public void close() {
        resources.forEach(IOUtils::closeQuietly);
    }

    private static Sheet choose(List<Sheet> sheets, @Nullable String wanted) throws IOException {
        if (wanted == null) {
            return sheets.stream().filter(Sheet::visible).findFirst().orElseThrow(() -> new IOException("No sheet"));
        }
        Long number = Numbers.plainWhole(wanted);
        return sheets.stream()
                .filter(sheet -> sheet.name().equalsIgnoreCase(wanted))
                .findFirst()
                .or(() -> number == null || number < 1
                        ? Optional.empty()
                        : sheets.stream()
                                .filter(Sheet::visible)
                                .skip(number - 1)
                                .findFirst())
                .orElseThrow(() -> ErrorCode.INVALID_PARAMETER.problem("The workbook has no sheet "
                        + Excerpt.quoted(wanted) + ". It has "
                        + FieldBinding.listed(sheets.stream().map(Sheet::name).toList()) + "."));
    }

    private List<Link> links(String part) throws IOException, XMLStreamException {
        String folder = part.substring(0, part.lastIndexOf('/') + 1);
        WorkbookXml xml = open(folder + "_rels/" + part.substring(folder.length()) + ".rels");
        var links = new ArrayList<Link>();
        while (xml.find("Relationship", "Relationships")) {
            String target = xml.attribute("Target");
            String path = FilenameUtils.normalize(target.startsWith("/") ? target.substring(1) : folder + target, true);
            links.add(new Link(xml.attribute("Id"), xml.attribute("Type"), String.valueOf(path)));
        }
        return links;
    }

    /** Writers do link to parts that they then leave out. */
    private Optional<String> partOf(List<Link> links, Predicate<Link> wanted) {
        return links.stream()
                .filter(wanted)
                .map(Link::part)
                .findFirst()
                .filter(part -> entry(part).isPresent());
    }

    private Optional<ZipArchiveEntry> entry(String part) {
        return zip.entries().stream()
                .filter(entry -> entry.getName().equalsIgnoreCase(part))
                .findFirst();
    }

    private WorkbookXml open(String part) throws IOException, XMLStreamException {
        ZipArchiveEntry entry = entry(part).orElseThrow(() -> new IOException("A part is missing"));
        InputStream bytes = zip.open(entry, WorkbookRecords::damaged);
        resources.add(bytes);
        return new WorkbookXml(bytes, limits);
    }
}
