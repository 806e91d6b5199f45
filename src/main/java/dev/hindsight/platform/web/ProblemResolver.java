package dev.hindsight.platform.web;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.platform.Failures;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.apache.catalina.connector.ClientAbortException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.stereotype.Component;
import org.springframework.web.ErrorResponse;
import org.springframework.web.context.request.async.AsyncRequestNotUsableException;
import org.springframework.web.servlet.HandlerExceptionResolver;
import org.springframework.web.servlet.HandlerMapping;
import org.springframework.web.servlet.ModelAndView;

/**
 * Answers every exception of a controller with a problem. It goes before Spring's own resolvers, which would let a
 * half-written response end as if it were whole.
 */
@Component
@Order(Ordered.HIGHEST_PRECEDENCE)
final class ProblemResolver implements HandlerExceptionResolver {

    private static final Logger log = LoggerFactory.getLogger(ProblemResolver.class);

    @Override
    public ModelAndView resolveException(
            HttpServletRequest request, HttpServletResponse response, @Nullable Object handler, Exception failure) {
        if (!response.isCommitted()) {
            answer(request, response, failure);
        } else if (response.getStatus() < 400 && !isClientGone(failure)) {
            // Tomcat logs this and drops the connection without the last chunk, which every client reports.
            throw new IllegalStateException("A response to " + describe(request) + " was cut short", failure);
        }
        return new ModelAndView();
    }

    private static void answer(HttpServletRequest request, HttpServletResponse response, Exception failure) {
        Problem problem = HttpFailures.asProblem(failure, request);
        if (problem.code() == ErrorCode.INTERNAL_ERROR) {
            log.error("{} failed", describe(request), failure);
        } else if (problem.code() == ErrorCode.UNAVAILABLE) {
            log.warn(
                    "{} was refused: {}",
                    describe(request),
                    NestedExceptionUtils.getMostSpecificCause(failure).toString());
        }
        if (failure instanceof ErrorResponse refusal) {
            refusal.getHeaders().toSingleValueMap().forEach(response::setHeader);
        }
        try {
            ProblemResponse.write(response, problem);
        } catch (IOException clientGone) {
            log.debug("Could not deliver a problem", clientGone);
        }
    }

    private static boolean isClientGone(Exception failure) {
        return Failures.cause(failure, ClientAbortException.class).isPresent()
                || Failures.cause(failure, AsyncRequestNotUsableException.class).isPresent();
    }

    /**
     * Names a request by its path's pattern, since the path can hold a member's key, and erasing a member cannot reach
     * a log.
     */
    private static String describe(HttpServletRequest request) {
        return request.getMethod() + " " + request.getAttribute(HandlerMapping.BEST_MATCHING_PATTERN_ATTRIBUTE);
    }
}
