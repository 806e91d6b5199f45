package dev.hindsight.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.problem.ErrorCode;
import java.net.http.HttpHeaders;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** What the service answered. */
public record Reply(int status, HttpHeaders headers, String text) {

    /** Empty if there is none. */
    public String header(String name) {
        return headers.firstValue(name).orElse("");
    }

    public JsonNode json() {
        return Api.json(text);
    }

    /** Asserts the status, showing the body if it is another. */
    public Reply expect(int expected) {
        assertThat(status).as("status of %s", text).isEqualTo(expected);
        return this;
    }

    /** Asserts status 200, and gives the body. */
    public JsonNode ok() {
        return expect(200).json();
    }

    /** The items of a page. */
    public List<JsonNode> items() {
        return List.copyOf(ok().required("items").values());
    }

    /** Asserts that this is a problem with the code, which mentions each of the words, and gives it. */
    public JsonNode refused(ErrorCode code, String... naming) {
        JsonNode problem = expect(code.status()).json();
        assertThat(header("Content-Type")).startsWith("application/problem+json");
        assertThat(problem.path("code").asString()).as("code of %s", text).isEqualTo(code.code());
        for (String word : naming) {
            assertThat(problem.path("detail").asString() + problem.path("errors"))
                    .contains(word);
        }
        return problem;
    }
}
