package dev.hindsight.platform.web;

import static java.util.stream.Collectors.joining;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.model.problem.Problem;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.springframework.core.convert.ConversionService;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.HandlerInterceptor;

/** Refuses a query that its handler would not read whole. A misspelt {@code dryRun} must not load anything. */
final class StrictParameters implements HandlerInterceptor {

    private final Map<Method, List<DeclaredParameter>> declared = new ConcurrentHashMap<>();
    private final Supplier<ConversionService> conversions;

    StrictParameters(Supplier<ConversionService> conversions) {
        this.conversions = conversions;
    }

    @Override
    public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
        if (handler instanceof HandlerMethod method) {
            List<DeclaredParameter> accepted =
                    declared.computeIfAbsent(method.getMethod(), key -> DeclaredParameter.inQueryOf(method));
            request.getParameterMap()
                    .forEach((name, values) -> accepted.stream()
                            .filter(parameter -> parameter.name().equals(name))
                            .findFirst()
                            .orElseThrow(() -> unknown(name, accepted))
                            .check(values, conversions.get()));
        }
        return true;
    }

    private static Problem unknown(String name, List<DeclaredParameter> accepted) {
        String names = accepted.stream().map(DeclaredParameter::name).distinct().collect(joining(", "));
        return ErrorCode.INVALID_PARAMETER.problem("There is no parameter " + Excerpt.quoted(name)
                + " here. This endpoint takes" + (names.isEmpty() ? " none." : ": " + names + "."));
    }
}
