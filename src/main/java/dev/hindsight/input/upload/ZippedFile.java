package dev.hindsight.input.upload;

import dev.hindsight.input.cell.Refusals;
import dev.hindsight.input.file.FileContent;
import dev.hindsight.input.file.FileMedia;
import dev.hindsight.input.file.ZipArchive;
import dev.hindsight.input.spec.FieldBinding;
import dev.hindsight.input.spec.ReadOptions;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.model.problem.Problem;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;

/** Takes the one file out of a zip. */
final class ZippedFile {

    /** What macOS, Windows and Spark leave beside a file, and hidden files. */
    private static final Pattern CLUTTER =
            Pattern.compile("(?is)(.*/)?(__MACOSX/.*|\\.[^/]*|Thumbs\\.db|desktop\\.ini|_SUCCESS)");

    /** Every workbook has this part, and some programs label a workbook as the zip that it is. */
    private static final String WORKBOOK_PART = "_rels/.rels";

    private ZippedFile() {}

    /** The result has a spool of its own. */
    static FileContent in(FileContent zip, ReadOptions options) {
        try (var archive = new ZipArchive(zip.spool(), zip.limits())) {
            if (archive.entries().stream().anyMatch(entry -> entry.getName().equals(WORKBOOK_PART))) {
                return spooled(
                        zip.bytes(),
                        new FileMedia(FileMedia.Kind.WORKBOOK, zip.media().charset(), false),
                        zip);
            }
            ZipArchiveEntry file = onlyFile(archive);
            FileMedia media = mediaOf(file.getName(), zip.media(), options);
            return spooled(archive.open(file, ZippedFile::damaged), media, zip);
        } catch (IOException | RuntimeException e) {
            // The library wraps our own refusals, and fails on a damaged file in unchecked ways too.
            throw Refusals.among(e).orElseGet(ZippedFile::damaged);
        }
    }

    private static ZipArchiveEntry onlyFile(ZipArchive archive) {
        List<ZipArchiveEntry> files = archive.entries().stream()
                .filter(entry -> !entry.isDirectory()
                        && !CLUTTER.matcher(entry.getName()).matches())
                .toList();
        if (files.size() != 1) {
            throw ErrorCode.MALFORMED_BODY.problem("The zip holds "
                    + (files.isEmpty()
                            ? "no file"
                            : files.size() + " files: "
                                    + FieldBinding.listed(files.stream()
                                            .map(ZipArchiveEntry::getName)
                                            .toList()))
                    + ". Send one that holds just the file to be read.");
        }
        return files.get(0);
    }

    private static FileMedia mediaOf(String name, FileMedia zip, ReadOptions options) {
        boolean describedAsCsv =
                options.delimiter() != null || !options.fieldNames().isEmpty();
        return zip.ofEntry(name)
                .or(() -> describedAsCsv
                        ? Optional.of(new FileMedia(FileMedia.Kind.CSV, zip.charset(), false))
                        : Optional.empty())
                .filter(media -> media.kind() != FileMedia.Kind.ZIP)
                .orElseThrow(
                        () -> ErrorCode.UNSUPPORTED_FORMAT.problem(
                                "The zip holds " + Excerpt.quoted(name)
                                        + ", which is not a .csv, .tsv, .json, .ndjson, .parquet or .xlsx file. If it is CSV, give its delimiter."));
    }

    private static FileContent spooled(InputStream file, FileMedia media, FileContent zip) throws IOException {
        try (file) {
            return FileContent.of(file, media, zip.limits(), zip.shortcuts());
        }
    }

    private static Problem damaged() {
        return ErrorCode.MALFORMED_BODY.problem(
                "The body is not a whole zip. It may be cut off, damaged, protected by a password, or compressed with another method than Deflate. Send it again, or send the file in it.");
    }
}
