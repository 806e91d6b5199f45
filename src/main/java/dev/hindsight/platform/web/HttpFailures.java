package dev.hindsight.platform.web;

import static dev.hindsight.model.problem.ErrorCode.INTERNAL_ERROR;
import static dev.hindsight.model.problem.ErrorCode.INVALID_PARAMETER;
import static dev.hindsight.model.problem.ErrorCode.MALFORMED_BODY;
import static dev.hindsight.model.problem.ErrorCode.METHOD_NOT_ALLOWED;
import static dev.hindsight.model.problem.ErrorCode.NOT_ACCEPTABLE;
import static dev.hindsight.model.problem.ErrorCode.NOT_FOUND;
import static dev.hindsight.model.problem.ErrorCode.UNAVAILABLE;
import static dev.hindsight.model.problem.ErrorCode.UNSUPPORTED_FORMAT;

import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.platform.Failures;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Objects;
import java.util.Optional;
import org.springframework.http.InvalidMediaTypeException;
import org.springframework.http.MediaType;
import org.springframework.http.converter.HttpMessageNotReadableException;
import org.springframework.security.web.firewall.RequestRejectedException;
import org.springframework.web.ErrorResponse;
import org.springframework.web.HttpMediaTypeNotAcceptableException;
import org.springframework.web.HttpMediaTypeNotSupportedException;
import org.springframework.web.HttpRequestMethodNotSupportedException;
import org.springframework.web.method.annotation.MethodArgumentTypeMismatchException;

/** Puts what Spring MVC and Tomcat refuse into the API's own terms. */
final class HttpFailures {

    private HttpFailures() {}

    static Problem asProblem(Throwable failure, HttpServletRequest request) {
        Problem known = Failures.asProblem(failure);
        return known.code() == INTERNAL_ERROR ? ofRequest(failure, request).orElse(known) : known;
    }

    /** The problem for a refusal of which only the status is known. */
    static Problem ofStatus(int status, HttpServletRequest request) {
        String path = Excerpt.quoted(Objects.requireNonNullElse(request.getRequestURI(), ""));
        return switch (status) {
            case 404 -> NOT_FOUND.problem("There is nothing at " + path + ". /swagger-ui.html lists the endpoints.");
            case 405 -> METHOD_NOT_ALLOWED.problem(path + " does not take " + Excerpt.of(request.getMethod()) + ".");
            case 408 -> cutOffBody();
            case 500 -> Failures.asProblem(new IllegalStateException());
            case 503 -> UNAVAILABLE.problem("The service cannot answer at the moment. Try again shortly.");
            default ->
                INVALID_PARAMETER.problem(
                        "The request's URL or one of its headers is malformed, or they are too long. In a URL,"
                                + " percent-encode as UTF-8 every space, % and character that is not ASCII.");
        };
    }

    private static Optional<Problem> ofRequest(Throwable failure, HttpServletRequest request) {
        if (failure instanceof MethodArgumentTypeMismatchException mismatch) {
            var parameter = new DeclaredParameter(mismatch.getName(), mismatch.getParameter());
            return Optional.of(parameter.refusal(String.valueOf(mismatch.getValue())));
        }
        if (failure instanceof HttpMessageNotReadableException) {
            return Optional.of(MALFORMED_BODY.problem("The body is missing, or is not the JSON that this endpoint"
                    + " takes. /swagger-ui.html has an example."));
        }
        if (failure instanceof HttpMediaTypeNotSupportedException unsupported) {
            return Optional.of(UNSUPPORTED_FORMAT.problem("Send the header Content-Type with one of: "
                    + MediaType.toString(unsupported.getSupportedMediaTypes()) + "."));
        }
        if (failure instanceof HttpMediaTypeNotAcceptableException unacceptable) {
            String offered = MediaType.toString(unacceptable.getSupportedMediaTypes());
            return Optional.of(NOT_ACCEPTABLE.problem("Leave out the header Accept, or send one of: "
                    + (offered.isEmpty() ? MediaType.APPLICATION_JSON_VALUE : offered) + "."));
        }
        if (failure instanceof InvalidMediaTypeException invalid) {
            return Optional.of(UNSUPPORTED_FORMAT.problem(Excerpt.quoted(invalid.getMediaType())
                    + " is not a media type with a known charset. Write it as in 'text/csv; charset=utf-8'."));
        }
        if (failure instanceof HttpRequestMethodNotSupportedException method) {
            return Optional.of(METHOD_NOT_ALLOWED.problem(ofStatus(405, request).detail() + " It takes: "
                    + method.getHeaders().getFirst("Allow") + "."));
        }
        if (failure instanceof ErrorResponse refusal) {
            int status = refusal.getStatusCode().value();
            String detail = refusal.getBody().getDetail();
            return Optional.of(
                    status == 400 && detail != null
                            ? INVALID_PARAMETER.problem(Excerpt.of(detail))
                            : ofStatus(status, request));
        }
        return Failures.cause(failure, RequestRejectedException.class).map(rejected -> ofStatus(400, request));
    }

    static Problem cutOffBody() {
        return MALFORMED_BODY.problem("The body broke off, or stalled, before its end. Send it again.");
    }
}
