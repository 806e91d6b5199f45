package dev.hindsight.api;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Collections;
import java.util.Comparator;
import java.util.stream.Stream;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;

/** The form of an answer, by the request's {@code Accept} header. */
public enum ResponseFormat {
    JSON(MediaType.APPLICATION_JSON_VALUE),
    CSV(ResponseFormat.TEXT_CSV),
    JSON_LINES(MediaType.APPLICATION_NDJSON_VALUE);

    public static final String TEXT_CSV = "text/csv";

    private final String mediaType;

    ResponseFormat(String mediaType) {
        this.mediaType = mediaType;
    }

    /** The one that the client prefers. Spring has already refused a request that accepts none. */
    public static ResponseFormat of(HttpServletRequest request) {
        return MediaType.parseMediaTypes(Collections.list(request.getHeaders(HttpHeaders.ACCEPT))).stream()
                .filter(accepted -> accepted.getQualityValue() > 0)
                .sorted(Comparator.comparingDouble((MediaType accepted) -> -accepted.getQualityValue())
                        .thenComparing(MediaType::isWildcardType)
                        .thenComparing(MediaType::isWildcardSubtype))
                .flatMap(accepted ->
                        Stream.of(values()).filter(format -> accepted.includes(MediaType.valueOf(format.mediaType))))
                .findFirst()
                .orElse(JSON);
    }

    /** Starts an answer that is streamed. */
    public OutputStream begin(HttpServletResponse response, long revision) throws IOException {
        response.setContentType(this == CSV ? mediaType + ";charset=UTF-8" : mediaType);
        response.setHeader("Hindsight-Revision", Long.toString(revision));
        return response.getOutputStream();
    }
}
