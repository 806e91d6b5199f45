package dev.hindsight.cli.client;

import dev.hindsight.cli.terminal.Failure;
import dev.hindsight.cli.terminal.Words;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A problem that the service answered with. */
public final class Refusal extends Failure {

    private final JsonNode problem;

    Refusal(JsonNode problem) {
        super(lines(problem));
        this.problem = problem;
    }

    public JsonNode problem() {
        return problem;
    }

    public boolean is(String code) {
        return Words.text(problem, "code").equals(code);
    }

    public String detail() {
        return Words.text(problem, "detail");
    }

    private static List<String> lines(JsonNode problem) {
        String code = Words.text(problem, "code");
        String detail = code.equals("unauthenticated")
                ? "The service needs an API key, and HINDSIGHT_KEY is not set to one that it knows."
                : Words.text(problem, "detail");
        return Stream.concat(
                        Stream.of(detail + " (" + code + ")"),
                        problem.path("errors").valueStream().map(error -> "  " + Words.rowError(error)))
                .toList();
    }
}
