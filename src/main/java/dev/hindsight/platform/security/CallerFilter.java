package dev.hindsight.platform.security;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.platform.web.ProblemResponse;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.springframework.http.HttpHeaders;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.core.context.SecurityContextImpl;
import org.springframework.security.web.authentication.preauth.PreAuthenticatedAuthenticationToken;
import org.springframework.util.StringUtils;

/** Finds out who is calling. What they may do is for {@link Permissions} to say. */
final class CallerFilter extends HttpFilter {

    private static final String BEARER = "Bearer ";
    private static final Pattern LOOPBACK_NAME =
            Pattern.compile("(?i)([a-z0-9.-]+\\.)?localhost\\.?|127(\\.\\d{1,3}){3}|\\[(::|(0:){7})1]");

    private final ApiKeys keys;

    CallerFilter(ApiKeys keys) {
        this.keys = keys;
    }

    @Override
    protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        Optional<Problem> refusal = keys.areRequired() ? Optional.empty() : refusalWithoutKeys(request);
        if (refusal.isPresent()) {
            ProblemResponse.write(response, refusal.get());
            return;
        }
        Optional<Caller> caller =
                keys.areRequired() ? bearerToken(request).flatMap(keys::callerWith) : Optional.of(Caller.ANONYMOUS);
        chain.doFilter(caller.map(known -> admit(known, request)).orElse(request), response);
    }

    private static Optional<Problem> refusalWithoutKeys(HttpServletRequest request) {
        Optional<String> proxyHeader = ProxyMarks.on(request);
        if (proxyHeader.isPresent()) {
            return Optional.of(ErrorCode.FORBIDDEN.problem("Without API keys the service refuses a request that came"
                    + " through a proxy, and this one has the header " + Excerpt.quoted(proxyHeader.get())
                    + ". Call it directly, or set HINDSIGHT_KEYS_ADMIN."));
        }
        if (!isLocal(request)) {
            return Optional.of(ErrorCode.FORBIDDEN.problem("Without API keys the service refuses a foreign Host or"
                    + " Origin. Call it as localhost and from no other site's page, or set HINDSIGHT_KEYS_ADMIN."));
        }
        return Optional.empty();
    }

    /**
     * Any site's page can post to localhost, which shows in Origin. It can also read from localhost once its own name
     * resolves there, which shows in Host.
     */
    private static boolean isLocal(HttpServletRequest request) {
        String origin = request.getHeader(HttpHeaders.ORIGIN);
        return LOOPBACK_NAME.matcher(request.getServerName()).matches()
                && (origin == null
                        || origin.equalsIgnoreCase(request.getScheme() + "://" + request.getHeader(HttpHeaders.HOST)));
    }

    private static Optional<String> bearerToken(HttpServletRequest request) {
        return Optional.ofNullable(request.getHeader(HttpHeaders.AUTHORIZATION))
                .filter(header -> StringUtils.startsWithIgnoreCase(header, BEARER))
                .map(header -> header.substring(BEARER.length()).strip());
    }

    private static HttpServletRequest admit(Caller caller, HttpServletRequest request) {
        SecurityContextHolder.setContext(
                new SecurityContextImpl(new PreAuthenticatedAuthenticationToken(caller, null, List.of())));
        return new HttpServletRequestWrapper(request) {
            @Override
            public Caller getUserPrincipal() {
                return caller;
            }
        };
    }
}
