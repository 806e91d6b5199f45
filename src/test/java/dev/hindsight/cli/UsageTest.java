package dev.hindsight.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.testing.TestService;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class UsageTest {

    @ParameterizedTest
    @CsvSource({"'', false", "--server.port=0 --debug, false", "--help, true", "laod, true", "--json loads a, true"})
    void settingsAloneStartTheService(String arguments, boolean isCommand) {
        assertThat(Cli.isCommand(arguments.split(" "))).isEqualTo(isCommand);
    }

    @ParameterizedTest
    @CsvSource({
        "laod a, The commands are suggest",
        "--json, subcommand",
        "load a, FILE",
        "load a ./a.csv --mode whole, not one of incremental",
        "load a ./a.csv --max-rejects many, --max-rejects",
        "load a ./a.csv --maxRejects 1, Did you mean --max-rejects",
        "run a --feed main --target mart, not both",
        "revert a last, ID",
        "export a, --output",
        "lookup a ./a.jsonl -o ./a.jsonl, .csv or .parquet",
        "export a -o ./a.pdf, .parquet"
    })
    void wrongUsageExitsWithTwo(String command, String message, @TempDir Path folder) {
        assertThat(Shell.in(folder).run(command).exits(2).err()).contains(message);
    }

    @Test
    void helpHasExamples(@TempDir Path folder) {
        for (String command : List.of(
                "suggest", "plan", "apply", "load", "run", "loads", "revert", "forget", "erase", "export", "lookup")) {
            assertThat(Shell.in(folder).ok(command + " --help")).contains("Examples:", "  hindsight " + command + " ");
        }
    }

    @Test
    void theOptionsAreTheParametersOfTheApi() {
        JsonNode paths = TestService.shared().api().get("/v3/api-docs").ok().get("paths");
        String dimension = "/api/v1/dimensions/{name}";

        assertOffered(paths.get(dimension + "/loads").get("post"), ApiParameters.LOAD, Set.of());
        assertOffered(paths.get(dimension + "/source/runs").get("post"), ApiParameters.SOURCE_RUN, Set.of("feed"));
        assertOffered(paths.get(dimension + "/targets/{id}/runs").get("post"), ApiParameters.TARGET_RUN, Set.of());
        assertOffered(paths.get(dimension + "/erasures").get("post"), ApiParameters.ERASE, Set.of());
        assertOffered(paths.get(dimension + "/lookups").get("post"), ApiParameters.LOOKUP, Set.of());
        assertOffered(paths.get("/api/v1/definition-suggestions").get("post"), ApiParameters.SUGGEST, Set.of());
        assertOffered(
                paths.get(dimension + "/members").get("get"),
                ApiParameters.EXPORT,
                Set.of("limit", "cursor", "format"));
    }

    private static void assertOffered(JsonNode operation, List<ApiParameter> offered, Set<String> leftOut) {
        assertThat(offered.stream().map(ApiParameter::name))
                .containsExactlyInAnyOrderElementsOf(operation
                        .get("parameters")
                        .valueStream()
                        .filter(parameter -> parameter.get("in").asString().equals("query"))
                        .map(parameter -> parameter.get("name").asString())
                        .filter(name -> !leftOut.contains(name))
                        .toList());
    }
}
