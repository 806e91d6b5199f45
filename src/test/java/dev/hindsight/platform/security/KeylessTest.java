package dev.hindsight.platform.security;

import static dev.hindsight.model.problem.ErrorCode.FORBIDDEN;
import static dev.hindsight.testing.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.testing.RawHttp;
import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestService;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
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

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Forwarded: for=192.0.2.1",
                "Via: 1.1 proxy",
                "X-Forwarded-For: 192.0.2.1",
                "x-forwarded-for: 127.0.0.1",
                "X-Forwarded-Host: localhost",
                "X-Forwarded-Proto: https",
                "X-Forwarded-Prefix:",
                "X-Real-IP: 192.0.2.1",
                "True-Client-IP: 192.0.2.1",
                "CF-Connecting-IP: 192.0.2.1",
                "X-Original-URL: /",
                "X-Envoy-External-Address: 192.0.2.1"
            })
    void isClosedToProxies(String header) {
        RawHttp.send(service.port(), "GET /api/v1/caller", header).refused(FORBIDDEN, "proxy", "HINDSIGHT_KEYS_ADMIN");
    }

    @Slow
    @ParameterizedTest
    @CsvSource({
        "spring.main.cloud-platform, kubernetes",
        "server.tomcat.remoteip.remote-ip-header, X-Forwarded-For",
        "server.forward-headers-strategy, framework"
    })
    void springsHandlingOfForwardedHeadersDoesNotHideAProxy(String setting, String value) {
        try (var behindProxy = TestService.start(service.database(), Map.of(setting, value))) {
            RawHttp.send(behindProxy.port(), "GET /api/v1/caller").expect(200);
            RawHttp.send(behindProxy.port(), "GET /api/v1/caller", "X-Forwarded-For: 192.0.2.1")
                    .refused(FORBIDDEN, "proxy");
        }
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
