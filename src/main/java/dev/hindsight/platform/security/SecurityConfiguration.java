package dev.hindsight.platform.security;

import static org.springframework.security.config.http.SessionCreationPolicy.STATELESS;

import dev.hindsight.model.Spelling;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.platform.web.ProblemResponse;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.HttpHeaders;
import org.springframework.security.authorization.AuthorizationDecision;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configurers.AbstractHttpConfigurer;
import org.springframework.security.config.observation.SecurityObservationSettings;
import org.springframework.security.core.Authentication;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.authentication.AnonymousAuthenticationFilter;
import org.springframework.security.web.header.writers.ReferrerPolicyHeaderWriter.ReferrerPolicy;

@Configuration(proxyBeanMethods = false)
class SecurityConfiguration {

    private static final String CONTENT_POLICY = "default-src 'none'; script-src 'self'; connect-src 'self';"
            + " img-src 'self' data:; font-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none';"
            + " style-src 'self'";

    @Bean
    SecurityFilterChain filterChain(HttpSecurity http, ApiKeys keys) {
        // Callers are never identified by a cookie or a session, so CSRF tokens would protect nothing.
        return http.csrf(AbstractHttpConfigurer::disable)
                .logout(AbstractHttpConfigurer::disable)
                .sessionManagement(sessions -> sessions.sessionCreationPolicy(STATELESS))
                .addFilterBefore(new CallerFilter(keys), AnonymousAuthenticationFilter.class)
                .authorizeHttpRequests(requests -> requests.dispatcherTypeMatchers(DispatcherType.ASYNC)
                        .permitAll()
                        .requestMatchers(Permissions.PUBLIC, Permissions.TOKENS)
                        .permitAll()
                        .anyRequest()
                        .access((authentication, context) -> decide(authentication.get(), context.getRequest())))
                .exceptionHandling(refusals -> refusals.authenticationEntryPoint(
                                (request, response, cause) -> ProblemResponse.write(response, unauthenticated(request)))
                        .accessDeniedHandler(
                                (request, response, cause) -> ProblemResponse.write(response, forbidden(request))))
                .headers(headers -> headers.referrerPolicy(referrer -> referrer.policy(ReferrerPolicy.SAME_ORIGIN))
                        .addHeaderWriter(SecurityConfiguration::writeContentPolicy))
                .build();
    }

    /** Timing each filter of each request has a cost that shows in small ones. */
    @Bean
    SecurityObservationSettings noObservations() {
        return SecurityObservationSettings.noObservations();
    }

    private static AuthorizationDecision decide(Authentication authentication, HttpServletRequest request) {
        return new AuthorizationDecision(authentication.getPrincipal() instanceof Caller caller
                && caller.role().includes(Permissions.neededFor(request)));
    }

    private static Problem unauthenticated(HttpServletRequest request) {
        String cause = request.getHeader(HttpHeaders.AUTHORIZATION) == null
                ? "This service needs an API key."
                : "The Authorization header holds no key that this service knows.";
        return ErrorCode.UNAUTHENTICATED.problem(cause + " Send one as 'Authorization: Bearer <key>'.");
    }

    private static Problem forbidden(HttpServletRequest request) {
        return ErrorCode.FORBIDDEN.problem("This key's role does not allow that. Use a key of the role '"
                + Spelling.of(Permissions.neededFor(request)) + "'.");
    }

    /** Swagger UI alone styles its elements inline. */
    private static void writeContentPolicy(HttpServletRequest request, HttpServletResponse response) {
        boolean swagger = request.getRequestURI().startsWith("/swagger-ui/");
        response.setHeader("Content-Security-Policy", swagger ? CONTENT_POLICY + " 'unsafe-inline'" : CONTENT_POLICY);
    }
}
