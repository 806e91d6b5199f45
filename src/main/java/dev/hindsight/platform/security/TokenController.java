package dev.hindsight.platform.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.hindsight.model.problem.ErrorCode;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.time.Duration;
import java.util.Optional;
import org.apache.commons.codec.binary.Base64;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.util.StringUtils;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

/**
 * For clients that cannot be told to send a bearer key, but can fetch one by OAuth 2, as Debezium Server does. The token
 * is the key itself, so there is nothing more to store or to revoke.
 */
@RestController
@Tag(name = "Access")
record TokenController(ApiKeys keys) {

    static final String PATH = "/api/v1/tokens";

    private static final String BASIC = "Basic ";
    /** A key does not expire, but a client that is given no lifetime asks again before every request. */
    private static final Duration LIFETIME = Duration.ofDays(365);

    record Token(
            @JsonProperty("access_token") String accessToken,
            @JsonProperty("token_type") String tokenType,
            @JsonProperty("expires_in") long expiresIn) {}

    @PostMapping(path = PATH, produces = MediaType.APPLICATION_JSON_VALUE)
    @Operation(
            summary = "An API key as an OAuth 2 access token",
            description = "The client credentials grant. Send any client id, and the key as the client's secret, by"
                    + " HTTP Basic.")
    Token issueToken(HttpServletRequest request) {
        String token = !keys.areRequired()
                ? "none"
                : clientSecret(request)
                        .filter(secret -> keys.callerWith(secret).isPresent())
                        .orElseThrow(() -> ErrorCode.UNAUTHENTICATED.problem(
                                "The client's secret is no key that this service knows. Send one as the password of"
                                        + " 'Authorization: Basic'."));
        return new Token(token, "Bearer", LIFETIME.toSeconds());
    }

    private static Optional<String> clientSecret(HttpServletRequest request) {
        return Optional.ofNullable(request.getHeader(HttpHeaders.AUTHORIZATION))
                .filter(header -> StringUtils.startsWithIgnoreCase(header, BASIC))
                .map(header -> new String(Base64.decodeBase64(header.substring(BASIC.length())), UTF_8))
                .map(credentials -> credentials.substring(credentials.indexOf(':') + 1));
    }
}
