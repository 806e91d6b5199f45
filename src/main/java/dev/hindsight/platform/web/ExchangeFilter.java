package dev.hindsight.platform.web;

import dev.hindsight.model.problem.Problem;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.stereotype.Component;

/** Wraps each request and response before any other filter, security's included, has seen them. */
@Component
@Order(Ordered.HIGHEST_PRECEDENCE)
final class ExchangeFilter extends HttpFilter {

    @Override
    protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        QueryOnlyRequest wrapped;
        try {
            wrapped = new QueryOnlyRequest(request);
        } catch (Problem malformedQuery) {
            ProblemResponse.write(response, malformedQuery);
            return;
        }
        chain.doFilter(wrapped, new UnclosableResponse(response));
    }
}
