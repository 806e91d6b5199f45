package dev.hindsight.platform.web;

import static dev.hindsight.model.problem.ErrorCode.INTERNAL_ERROR;
import static dev.hindsight.model.problem.ErrorCode.INVALID_PARAMETER;
import static dev.hindsight.model.problem.ErrorCode.MALFORMED_BODY;
import static dev.hindsight.model.problem.ErrorCode.METHOD_NOT_ALLOWED;
import static dev.hindsight.model.problem.ErrorCode.NOT_ACCEPTABLE;
import static dev.hindsight.model.problem.ErrorCode.NOT_FOUND;
import static dev.hindsight.model.problem.ErrorCode.UNAVAILABLE;
import static dev.hindsight.model.problem.ErrorCode.UNSUPPORTED_FORMAT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.Api;
import dev.hindsight.testing.RawHttp;
import dev.hindsight.testing.Reply;
import java.io.UncheckedIOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProblemsTest {

    private final Api root = Probe.service().api();
    private final Api api = root.under("/api/probe");
    private final int port = Probe.service().port();

    @ParameterizedTest
    @EnumSource
    void eachCodeIsRenderedAndLeadsToItsEntry(ErrorCode code) {
        Reply reply = api.accept("text/csv").param("code", code.code()).get("/refusal");

        var problem = reply.refused(code, "As asked.");
        assertThat(problem.propertyNames()).containsExactly("type", "title", "status", "detail", "code");
        assertThat(problem.path("type").asString()).isEqualTo("/docs/errors#" + code.code());
        assertThat(reply.header("Retry-After")).isEqualTo(code.status() == 429 || code.status() == 503 ? "5" : "");
        assertThat(root.get("/docs/errors").expect(200).text())
                .contains("<h2 id=\"%s\">%s</h2>\n<p><strong>%s.".formatted(code.code(), code.code(), code.status()));
    }

    @Test
    void aBugTellsNothingOfItself() {
        Reply reply = api.get("/bug");

        reply.refused(INTERNAL_ERROR);
        assertThat(reply.text()).doesNotContain("swordfish", "IllegalState");
    }

    @Test
    void aLostConnectionIsWorthRetrying() {
        api.get("/lost-connection").refused(UNAVAILABLE, "database");
    }

    @Test
    void springsRefusalsAreProblems() {
        root.accept("text/html").get("/nowhere").refused(NOT_FOUND, "/nowhere");
        root.get("/error").refused(NOT_FOUND);
        api.accept("application/xml").get("/options").refused(NOT_ACCEPTABLE, "application/json");
        api.accept("no media type").get("/options").refused(NOT_ACCEPTABLE);
        api.type("text/plain").post("/amounts", "1").refused(UNSUPPORTED_FORMAT, "application/json");
        api.type("no media type").post("/amounts", "1").refused(UNSUPPORTED_FORMAT);
        api.post("/amounts", "{").refused(MALFORMED_BODY);
        api.post("/amounts", "").refused(MALFORMED_BODY);
    }

    @Test
    void aWrongMethodIsToldTheRightOnes() {
        Reply reply = api.delete("/options");

        reply.refused(METHOD_NOT_ALLOWED, "DELETE", "GET");
        assertThat(reply.header("Allow")).isEqualTo("GET");
        RawHttp.send(port, "TRACE /").refused(METHOD_NOT_ALLOWED);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/api/probe/members/50%",
                "/api/probe/members/a%00",
                "/api/probe/members/%FC",
                "/api/probe/options?label=Zürich",
                "/api/probe/options?label=a b",
                "/../x",
                "/docs/..%2Fapplication.yml",
                "/docs;/errors"
            })
    void tomcatsAndTheFirewallsRefusalsAreProblems(String target) {
        RawHttp.send(port, "GET " + target).refused(INVALID_PARAMETER, "percent-encode");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/echo", "/uploads"})
    void aBodyThatBreaksOffIsMalformed(String path) {
        RawHttp.send(port, "POST /api/probe" + path, "Content-Length: 10").refused(MALFORMED_BODY, "broke off");
    }

    @Test
    void aClientThatSendsEverythingFirstStillHearsTheRefusal() {
        api.post("/echo?misspelt=1", new byte[20_000_000]).refused(INVALID_PARAMETER, "misspelt");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/export", "/async-export"})
    void anExportThatFailsNeverLooksWhole(String path) {
        api.param("bytes", 10).get(path).refused(INTERNAL_ERROR);
        assertThatThrownBy(() -> api.param("bytes", 1_000_000).get(path)).isInstanceOf(UncheckedIOException.class);
    }
}
