package dev.hindsight.platform.security;

import static dev.hindsight.model.ErrorCode.FORBIDDEN;
import static dev.hindsight.testing.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.testing.RawHttp;
import dev.hindsight.testing.TestService;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeylessTest {

    private final TestService service = TestService.shared();

    @ParameterizedTest
    @ValueSource(strings = {"localhost:8080", "127.0.0.1:9", "[::1]:8080", "hindsight.localhost"})
    void isOpenToItsOwnPages(String host) {
        var reply = RawHttp.send(service.port(), "GET /api/v1/caller", "Host: " + host, "Origin: http://" + host);

        assertThat(reply.ok()).isEqualTo(json("{\"role\": \"admin\", \"name\": \"anonymous\"}"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Host: site.example",
                "Host: localhost.site.example",
                "Host: 127.0.0.1.site.example",
                "Origin: https://site.example",
                "Origin: http://localhost:3000",
                "Origin: null"
            })
    void isClosedToOtherSites(String header) {
        RawHttp.send(service.port(), "GET /api/v1/caller", header).refused(FORBIDDEN, "HINDSIGHT_KEYS_ADMIN");
    }

    @Test
    void pagesRunOnlyTheirOwnScripts() {
        assertThat(service.api().get("/docs/errors").header("Content-Security-Policy"))
                .contains("default-src 'none'", "script-src 'self';")
                .doesNotContain("unsafe");
        assertThat(service.api().get("/swagger-ui/index.html").header("Content-Security-Policy"))
                .contains("script-src 'self';")
                .endsWith("style-src 'self' 'unsafe-inline'");
    }
}
