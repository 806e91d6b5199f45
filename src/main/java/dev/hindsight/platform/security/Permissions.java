package dev.hindsight.platform.security;

import static org.springframework.http.HttpMethod.GET;
import static org.springframework.http.HttpMethod.HEAD;
import static org.springframework.http.HttpMethod.POST;

import jakarta.servlet.http.HttpServletRequest;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.http.HttpMethod;
import org.springframework.security.web.servlet.util.matcher.PathPatternRequestMatcher;
import org.springframework.security.web.util.matcher.OrRequestMatcher;
import org.springframework.security.web.util.matcher.RequestMatcher;

/** Which role each request needs. An endpoint that is not named here is for admins. */
final class Permissions {

    private static final String DIMENSION = "/api/v1/dimensions/*";

    /** These pages hold no data, so they need no key. */
    static final RequestMatcher PUBLIC = read(
            "/",
            "/index.html",
            "/favicon.ico",
            "/console/**",
            "/docs/**",
            "/swagger-ui.html",
            "/swagger-ui/**",
            "/v3/api-docs/**",
            "/v3/api-docs.yaml",
            "/actuator/health/**");

    /** The endpoint for tokens checks the key itself, since it gets the key by HTTP Basic. */
    static final RequestMatcher TOKENS = post(TokenController.PATH);

    private static final RequestMatcher READS = read("/api/**", "/actuator/prometheus");
    private static final RequestMatcher LOOKUPS = post(DIMENSION + "/lookups");
    private static final RequestMatcher SUGGESTIONS = post("/api/v1/definition-suggestions");
    private static final RequestMatcher LOADS = post(
            DIMENSION + "/loads",
            DIMENSION + "/loads/*/revert",
            DIMENSION + "/source/runs",
            DIMENSION + "/targets/*/runs",
            "/api/v1/change-events");

    private Permissions() {}

    static Role neededFor(HttpServletRequest request) {
        if (READS.matches(request) || SUGGESTIONS.matches(request)) {
            return Role.READER;
        }
        if (LOOKUPS.matches(request)) {
            return infers(request) ? Role.LOADER : Role.READER;
        }
        return LOADS.matches(request) ? Role.LOADER : Role.ADMIN;
    }

    private static boolean infers(HttpServletRequest request) {
        String[] values = request.getParameterValues("onMissing");
        return values != null && Arrays.stream(values).map(String::strip).anyMatch("infer"::equalsIgnoreCase);
    }

    private static RequestMatcher read(String... patterns) {
        return anyOf(List.of(GET, HEAD), patterns);
    }

    private static RequestMatcher post(String... patterns) {
        return anyOf(List.of(POST), patterns);
    }

    private static RequestMatcher anyOf(List<HttpMethod> methods, String... patterns) {
        return new OrRequestMatcher(methods.stream()
                .flatMap(method -> Stream.of(patterns)
                        .<RequestMatcher>map(pattern -> PathPatternRequestMatcher.pathPattern(method, pattern)))
                .toList());
    }
}
