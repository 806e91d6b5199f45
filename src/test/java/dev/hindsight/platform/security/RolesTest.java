package dev.hindsight.platform.security;

import static dev.hindsight.model.problem.ErrorCode.FORBIDDEN;
import static dev.hindsight.model.problem.ErrorCode.UNAUTHENTICATED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.Spelling;
import dev.hindsight.testing.Api;
import dev.hindsight.testing.RawHttp;
import dev.hindsight.testing.Reply;
import dev.hindsight.testing.TestDatabase;
import dev.hindsight.testing.TestService;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.http.HttpHeaders;
import tools.jackson.databind.JsonNode;

class RolesTest {

    private static final TestService SERVICE = TestService.start(
            TestDatabase.fresh(),
            Map.of(
                    "hindsight.keys.admin", "admin-key,shared-key",
                    "hindsight.keys.loader", "loader-key, second-key,",
                    "hindsight.keys.reader", "reader-key,shared-key"));

    private final Api api = SERVICE.api();

    @AfterAll
    static void stop() {
        SERVICE.close();
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            READER, GET /api/v1/dimensions
            READER, GET /api/v1/dimensions/d/members/a%2Fb
            READER, GET /api/v1/dimensions/d/members/../../../../../actuator/health
            READER, GET /actuator/prometheus
            READER, POST /api/v1/definition-suggestions
            READER, POST /api/v1/dimensions/d/lookups?onMissing=unknown
            LOADER, POST /api/v1/dimensions/d/lookups?onMissing=infer
            LOADER, POST /api/v1/dimensions/d/lookups;x?on%4Dissing=%49NFER
            LOADER, POST /api/v1/dimensions/d/lookups?onMissing=unknown&onMissing=infer
            LOADER, POST /api/v1/dimensions/d/loads
            LOADER, POST /api/v1/dimensions/d/loads/1/revert
            LOADER, POST /api/v1/dimensions/d/source/runs
            LOADER, POST /api/v1/change-events
            ADMIN,  PUT /api/v1/dimensions/d
            ADMIN,  DELETE /api/v1/dimensions/d
            LOADER, POST /api/v1/dimensions/d/targets/t/runs
            ADMIN,  PUT /api/v1/dimensions/d/targets/t
            ADMIN,  PUT /api/v1/dimensions/d/source
            ADMIN,  POST /api/v1/dimensions/d/verify
            ADMIN,  POST /api/v1/dimensions/d/rebuild
            ADMIN,  POST /api/v1/dimensions/d/erasures
            ADMIN,  POST /api/v1/dimensions/d/members/loads/erase
            ADMIN,  POST /api/v1/dimensions/d/members/1/erase;/../../../lookups
            ADMIN,  GET /actuator
            """)
    void eachRequestNeedsItsRole(Role needed, String request) {
        RawHttp.send(SERVICE.port(), request).refused(UNAUTHENTICATED, "Bearer");
        for (Role role : Role.values()) {
            Reply reply = RawHttp.send(SERVICE.port(), request, "Authorization: Bearer " + Spelling.of(role) + "-key");
            if (role.compareTo(needed) < 0) {
                reply.refused(FORBIDDEN, Spelling.of(needed));
            } else {
                assertThat(reply.status()).as("%s: %s", role, reply.text()).isNotIn(401, 403, 500);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"/actuator/health", "/docs/errors", "/docs/errors.css", "/v3/api-docs", "/swagger-ui/index.html"
            })
    void pagesWithoutDataArePublic(String path) {
        api.get(path).expect(200);
    }

    @ParameterizedTest
    @ValueSource(strings = {"Bearer", "Bearer admin", "Bearer ADMIN-KEY", "Bearer admin-key,shared-key", "admin-key"})
    void anythingButAWholeKeyIsNoKey(String authorization) {
        Reply reply = api.header("Authorization", authorization).get("/api/v1/caller");

        reply.refused(UNAUTHENTICATED, "no key that this service knows");
        assertThat(reply.header("WWW-Authenticate")).isEqualTo("Bearer");
    }

    @Test
    void eachKeyHasANameOfItsOwn() {
        assertThat(nameOf("loader-key")).matches("loader:[0-9a-f]{6}").isNotEqualTo(nameOf("second-key"));
        assertThat(nameOf("shared-key")).startsWith("admin:");
    }

    @Test
    void aKeyWorksUnderAnyHostName() {
        var caller = RawHttp.send(
                SERVICE.port(), "GET /api/v1/caller", "Host: hindsight.example", "Authorization: bearer reader-key");

        assertThat(caller.ok().path("role").asString()).isEqualTo("reader");
    }

    @Test
    void anOAuthClientGetsItsKeyAsItsToken() {
        JsonNode token = asClient("debezium", "loader-key")
                .type("application/x-www-form-urlencoded")
                .post("/api/v1/tokens", "grant_type=client_credentials")
                .ok();

        assertThat(nameOf(token.get("access_token").asString())).startsWith("loader:");
        assertThat(token.get("expires_in").longValue()).isPositive();
        asClient("loader-key", "guess").post("/api/v1/tokens").refused(UNAUTHENTICATED, "secret");
        api.header("Authorization", "Basic %").post("/api/v1/tokens").refused(UNAUTHENTICATED, "secret");
        api.post("/api/v1/tokens").refused(UNAUTHENTICATED, "secret");
        // A browser would send such credentials along with any site's request.
        asClient("debezium", "loader-key").get("/api/v1/caller").refused(UNAUTHENTICATED);
    }

    private Api asClient(String id, String secret) {
        return api.header("Authorization", "Basic " + HttpHeaders.encodeBasicAuth(id, secret, null));
    }

    private String nameOf(String key) {
        return api.key(key).get("/api/v1/caller").ok().path("name").asString();
    }
}
