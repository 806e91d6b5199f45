package dev.hindsight.platform.web;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.platform.ProblemBody;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import tools.jackson.databind.json.JsonMapper;

/** Writes a problem past content negotiation: whatever a request accepts, it must learn why it was refused. */
public final class ProblemResponse {

    private static final String RETRY_AFTER_SECONDS = "5";

    private ProblemResponse() {}

    /** Replaces all that the response holds. */
    public static void write(HttpServletResponse response, Problem problem) throws IOException {
        String allowedMethods = response.getHeader(HttpHeaders.ALLOW);
        byte[] body = JsonMapper.shared().writeValueAsBytes(ProblemBody.of(problem));
        ErrorCode code = problem.code();
        response.reset();
        response.setStatus(code.status());
        switch (code) {
            case BUSY, UNAVAILABLE -> response.setHeader(HttpHeaders.RETRY_AFTER, RETRY_AFTER_SECONDS);
            case UNAUTHENTICATED -> response.setHeader(HttpHeaders.WWW_AUTHENTICATE, "Bearer");
            case METHOD_NOT_ALLOWED -> response.setHeader(HttpHeaders.ALLOW, allowedMethods);
            default -> {}
        }
        response.setContentType(MediaType.APPLICATION_PROBLEM_JSON_VALUE);
        response.setContentLength(body.length);
        response.getOutputStream().write(body);
    }
}
