package dev.hindsight.input.file;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.model.problem.Problem;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.http.InvalidMediaTypeException;
import org.springframework.http.MediaType;

/**
 * What a sender says of a file.
 *
 * @param zipped the kind of the file in a zip, if the sender has stated it
 */
public record FileMedia(Kind kind, Charset charset, boolean gzip, Optional<Kind> zipped) {

    public static final String PARQUET_TYPE = "application/vnd.apache.parquet";
    public static final String ZIP_TYPE = "application/zip";
    public static final String WORKBOOK_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";

    private static final String GZIP_ENDING = ".gz";

    /** The formats, each with its file name endings and its media types. */
    public enum Kind {
        JSON(".json", "application/json", "text/json"),
        JSON_LINES(
                ".ndjson",
                ".jsonl",
                "application/x-ndjson",
                "application/ndjson",
                "application/jsonl",
                "application/jsonlines",
                "application/x-jsonlines"),
        CSV(".csv", ".txt", ".psv", "text/csv", "application/csv", "text/x-csv", "text/comma-separated-values"),
        TSV(".tsv", ".tab", "text/tab-separated-values", "text/tsv"),
        WORKBOOK(".xlsx", ".xlsm", WORKBOOK_TYPE, "application/vnd.ms-excel.sheet.macroenabled.12"),
        PARQUET(".parquet", ".parq", ".pq", PARQUET_TYPE, "application/x-parquet", "application/parquet"),
        /** A zip is unpacked as soon as it has been received, so no reader sees this kind. */
        ZIP(".zip", ZIP_TYPE, "application/x-zip-compressed", "application/x-zip");

        @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
        private final List<String> names;

        Kind(String... names) {
            this.names = List.of(names);
        }

        private static Optional<Kind> ofFile(String name) {
            String stem = name.endsWith(GZIP_ENDING) ? name.substring(0, name.length() - GZIP_ENDING.length()) : name;
            return named(stem.substring(Math.max(stem.lastIndexOf('.'), 0)));
        }

        private static Optional<Kind> named(String name) {
            return Arrays.stream(values())
                    .filter(kind -> kind.names.contains(name))
                    .findFirst();
        }
    }

    public FileMedia(Kind kind, Charset charset, boolean gzip) {
        this(kind, charset, gzip, Optional.empty());
    }

    public static FileMedia ofBody(@Nullable String contentType) {
        if (contentType == null || contentType.isBlank()) {
            throw unsupported("The request has no Content-Type.");
        }
        MediaType type = parse(contentType);
        Kind kind = Kind.named(essence(type))
                .orElseThrow(() -> unsupported(
                        type.equalsTypeAndSubtype(MediaType.APPLICATION_FORM_URLENCODED)
                                ? "The body is labelled as a web form, as curl does unless it is given -H."
                                : "A body of type " + Excerpt.quoted(essence(type)) + " cannot be read."));
        return new FileMedia(kind, charset(type), false);
    }

    /** Browsers and curl label most files vaguely or wrongly, so a name decides where the type does not. */
    public static FileMedia ofFile(@Nullable String contentType, @Nullable String fileName) {
        String name = Objects.requireNonNullElse(fileName, "").toLowerCase(Locale.ROOT);
        MediaType type = contentType == null || contentType.isBlank() ? MediaType.ALL : parse(contentType);
        // A workbook is a zip too, and is sometimes labelled as one.
        Optional<Kind> stated = Kind.named(essence(type)).filter(kind -> kind != Kind.ZIP);
        if (Kind.ofFile(name).equals(Optional.of(Kind.ZIP))) {
            return new FileMedia(Kind.ZIP, charset(type), name.endsWith(GZIP_ENDING), stated);
        }
        Kind kind = stated.or(() -> Kind.ofFile(name))
                .or(() -> Kind.named(essence(type)))
                .orElseThrow(() -> ErrorCode.UNSUPPORTED_FORMAT.problem("The format of " + Excerpt.quoted(name)
                        + " is not known. Send a .csv, .tsv, .json, .ndjson, .parquet, .xlsx or .zip file, or give the part a"
                        + " Content-Type, as in curl -F 'file=@data;type=text/csv'."));
        return new FileMedia(kind, charset(type), name.endsWith(GZIP_ENDING));
    }

    /** The media of a file in this zip, if the sender has stated it or the file's name tells it. */
    public Optional<FileMedia> ofEntry(String entryName) {
        String name = entryName.toLowerCase(Locale.ROOT);
        return zipped.or(() -> Kind.ofFile(name))
                .map(found -> new FileMedia(found, charset, name.endsWith(GZIP_ENDING)));
    }

    public static boolean isForm(@Nullable String contentType) {
        return contentType != null && contentType.toLowerCase(Locale.ROOT).startsWith("multipart/form-data");
    }

    /** Whether a {@code Content-Encoding} header says gzip, the only one that is read. */
    public static boolean isGzip(@Nullable String encoding) {
        return switch (Objects.requireNonNullElse(encoding, "").strip().toLowerCase(Locale.ROOT)) {
            case "", "identity" -> false;
            case "gzip", "x-gzip" -> true;
            default ->
                throw ErrorCode.UNSUPPORTED_FORMAT.problem(
                        "Content-Encoding " + Excerpt.quoted(String.valueOf(encoding))
                                + " cannot be read. Send 'Content-Encoding: gzip', or the body as it is.");
        };
    }

    public FileMedia withGzip(boolean isGzipped) {
        return new FileMedia(kind, charset, isGzipped, zipped);
    }

    /** Whether the file is CSV, with any separator. */
    public boolean isCsv() {
        return kind == Kind.CSV || kind == Kind.TSV;
    }

    public boolean isJson() {
        return kind == Kind.JSON || kind == Kind.JSON_LINES;
    }

    private static MediaType parse(String contentType) {
        try {
            return MediaType.parseMediaType(contentType);
        } catch (InvalidMediaTypeException e) {
            throw unsupported(Excerpt.quoted(contentType) + " is not a media type with a known charset.");
        }
    }

    private static String essence(MediaType type) {
        return type.getType() + "/" + type.getSubtype();
    }

    private static Charset charset(MediaType type) {
        return Objects.requireNonNullElse(type.getCharset(), StandardCharsets.UTF_8);
    }

    private static Problem unsupported(String fault) {
        return ErrorCode.UNSUPPORTED_FORMAT.problem(fault + " Send the header 'Content-Type: text/csv', or"
                + " application/json, application/x-ndjson, text/tab-separated-values, application/zip, multipart/form-data, "
                + PARQUET_TYPE
                + " or, for Excel, " + WORKBOOK_TYPE + ".");
    }
}
