package dev.hindsight.platform.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.TestDatabase;
import dev.hindsight.testing.TestService;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.mvc.method.annotation.StreamingResponseBody;

/** Endpoints that show what they were given, or fail on request. Only the service started here has them. */
@RestController
@RequestMapping("/api/probe")
@ConditionalOnProperty("probe")
class Probe {

    enum Pace {
        SLOW,
        VERY_FAST
    }

    record Options(
            @Nullable Pace pace,
            @Nullable Integer limit,
            @Nullable Boolean dryRun,
            @Nullable String label,
            @Nullable List<String> filter) {}

    record Amount(BigDecimal value) {}

    private final JdbcClient jdbc;

    Probe(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    static TestService service() {
        return Running.SERVICE;
    }

    @GetMapping("/options")
    Options options(@ParameterObject Options options) {
        return options;
    }

    @GetMapping("/tags")
    List<String> tags(@RequestParam("tag") List<String> tags, @RequestParam(defaultValue = "slow") Pace pace) {
        return tags;
    }

    @GetMapping("/numbers/{id}")
    long number(@PathVariable long id) {
        return id;
    }

    @GetMapping({"/members/{key}/versions", "/members/{*rest}"})
    List<String> path(HttpServletRequest request) {
        return List.of(request.getRequestURI());
    }

    @PostMapping("/echo")
    List<String> echo(@ParameterObject Options options, HttpServletRequest request) throws IOException {
        return List.of(new String(request.getInputStream().readAllBytes(), UTF_8), String.valueOf(options.label()));
    }

    @PostMapping("/uploads")
    void upload(HttpServletRequest request) {
        try {
            request.getInputStream().transferTo(OutputStream.nullOutputStream());
        } catch (IOException cutOff) {
            throw ErrorCode.MALFORMED_BODY.problem("It broke off.");
        }
    }

    @PostMapping("/amounts")
    Amount amount(@RequestBody Amount amount) {
        return amount;
    }

    @GetMapping("/refusal")
    void refuse(@RequestParam ErrorCode code) {
        throw code.problem("As asked.");
    }

    @GetMapping("/bug")
    void bug() {
        throw new IllegalStateException("password=swordfish");
    }

    @GetMapping("/lost-connection")
    void loseConnection() {
        jdbc.sql("SELECT pg_terminate_backend(pg_backend_pid())").query().listOfRows();
    }

    @GetMapping("/export")
    void export(@RequestParam int bytes, HttpServletResponse response) throws IOException {
        response.setContentType("text/csv");
        failAfter(bytes, response.getOutputStream());
    }

    @GetMapping("/async-export")
    StreamingResponseBody exportLater(@RequestParam int bytes) {
        return out -> failAfter(bytes, out);
    }

    /** With an exception that Spring would take for a client that has hung up. */
    private static void failAfter(int bytes, OutputStream out) throws IOException {
        try (out) {
            out.write(new byte[bytes]);
            throw new EOFException();
        }
    }

    private static final class Running {
        static final TestService SERVICE = TestService.start(TestDatabase.fresh(), Map.of("probe", "true"));
    }
}
