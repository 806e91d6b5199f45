package dev.hindsight.api;

import dev.hindsight.input.file.FileMedia;
import dev.hindsight.model.Spelling;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ContentDisposition;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;

/** The form of an answer. Each is spelled as its files' names end. */
public enum ResponseFormat {
    JSON(MediaType.APPLICATION_JSON_VALUE),
    CSV(ResponseFormat.TEXT_CSV),
    JSONL(MediaType.APPLICATION_NDJSON_VALUE),
    PARQUET(FileMedia.PARQUET_TYPE),
    XLSX(FileMedia.WORKBOOK_TYPE);

    public static final String TEXT_CSV = "text/csv";
    public static final String PARAMETER = "In place of `Accept`. All but `json` give the whole list as a file.";

    private final String mediaType;

    ResponseFormat(String mediaType) {
        this.mediaType = mediaType;
    }

    /** A list's format: the one that its {@code format} parameter names, or else the one that the client prefers. */
    public static ResponseFormat ofList(@Nullable ResponseFormat parameter, HttpServletRequest request) {
        return parameter != null ? parameter : preferred(List.of(values()), request);
    }

    /** The format that the {@code Accept} header prefers. Spring has already refused a request that accepts none. */
    public static ResponseFormat preferred(List<ResponseFormat> offered, HttpServletRequest request) {
        return MediaType.parseMediaTypes(Collections.list(request.getHeaders(HttpHeaders.ACCEPT))).stream()
                .filter(accepted -> accepted.getQualityValue() > 0)
                .sorted(Comparator.comparingDouble((MediaType accepted) -> -accepted.getQualityValue())
                        .thenComparing(MediaType::isWildcardType)
                        .thenComparing(MediaType::isWildcardSubtype))
                .flatMap(accepted ->
                        offered.stream().filter(format -> accepted.includes(MediaType.valueOf(format.mediaType))))
                .findFirst()
                .orElse(JSON);
    }

    /** Starts an answer that is streamed. */
    public OutputStream begin(HttpServletResponse response, long revision) throws IOException {
        response.setContentType(this == CSV ? mediaType + ";charset=UTF-8" : mediaType);
        response.setHeader("Hindsight-Revision", Long.toString(revision));
        return response.getOutputStream();
    }

    /** Starts an answer that a browser saves under this name, with the format's ending. */
    public OutputStream beginFile(HttpServletResponse response, String name, long revision) throws IOException {
        response.setHeader(
                HttpHeaders.CONTENT_DISPOSITION,
                ContentDisposition.attachment()
                        .filename(name + "." + Spelling.of(this))
                        .build()
                        .toString());
        return begin(response, revision);
    }
}
