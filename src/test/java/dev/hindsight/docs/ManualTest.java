package dev.hindsight.docs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.hindsight.HindsightApplication;
import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestDatabase;
import dev.hindsight.testing.TestService;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the manual's commands as they are written, and compares what they print with the table or the text that follows them. */
@Slow
class ManualTest {

    private static final Pattern EXAMPLE =
            Pattern.compile("```sh\n(.*?)```\n\n?(?:```text\n(.*?)```|((?:\\|[^\n]*\n)*))", Pattern.DOTALL);
    private static final Pattern STARTS_OR_BUILDS = Pattern.compile("mvnw|docker|psql");
    private static final String END_OF_EXAMPLE = "--- end of example ---";

    private record Example(String commands, List<String> output) {}

    /** The command line, from the classes under test. */
    private static final String HINDSIGHT = "hindsight() { \"$JAVA\" -XX:TieredStopAtLevel=1 %s \"$@\"; }\n"
            .formatted(HindsightApplication.class.getName());

    @ParameterizedTest
    @ValueSource(
            strings = {
                "README.md",
                "docs/guides/night.md",
                "docs/status.md",
                "docs/recipes.md",
                "docs/concepts.md",
                "docs/moving-in.md",
                "docs/merges.md",
                "docs/references.md",
                "docs/privacy.md"
            })
    void thePagesCommandsGiveItsTables(String page, @TempDir Path folder) throws Exception {
        assumeFalse(OS.WINDOWS.isCurrentOs(), "The commands need bash and curl");
        List<Example> examples = EXAMPLE.matcher(Files.readString(Path.of(page)))
                .results()
                .filter(match -> !STARTS_OR_BUILDS.matcher(match.group(1)).find())
                .map(match -> new Example(
                        match.group(1),
                        match.group(2) != null ? match.group(2).lines().toList() : asCsv(match.group(3))))
                .toList();
        assertThat(examples).anyMatch(example -> !example.output().isEmpty());

        List<String> printed = List.of(run(examples, folder).split(END_OF_EXAMPLE, -1));

        for (int index = 0; index < examples.size(); index++) {
            Example example = examples.get(index);
            assertThat(printed.get(index)).as(example.commands()).doesNotContain("/docs/errors#");
            if (!example.output().isEmpty()) {
                assertThat(printed.get(index).strip().lines())
                        .as(example.commands())
                        .containsExactlyElementsOf(example.output());
            }
        }
    }

    /** One shell for the page, against an empty service, since examples build on those before them. */
    private static String run(List<Example> examples, Path folder) throws Exception {
        try (TestService service = TestService.start(TestDatabase.fresh())) {
            String script = examples.stream()
                    .map(example -> example.commands() + "echo '" + END_OF_EXAMPLE + "'\n")
                    .collect(Collectors.joining("", HINDSIGHT, ""))
                    .replace("localhost:8080", "localhost:" + service.port());
            var shell = new ProcessBuilder("bash", "-e", "-o", "pipefail", "-c", script)
                    .directory(folder.toFile())
                    .redirectErrorStream(true);
            shell.environment()
                    .putAll(Map.of(
                            "no_proxy",
                            "localhost",
                            "HINDSIGHT_URL",
                            service.url(),
                            "JAVA",
                            Path.of(System.getProperty("java.home"), "bin", "java")
                                    .toString(),
                            "CLASSPATH",
                            System.getProperty("java.class.path")));
            Process process = shell.start();
            String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            assertThat(process.waitFor()).as(output).isZero();
            return output;
        }
    }

    private static List<String> asCsv(String table) {
        return table.lines()
                .filter(line -> !line.startsWith("|---"))
                .map(line -> Stream.of(line.substring(1, line.length() - 1).split("\\|", -1))
                        .map(String::strip)
                        .collect(Collectors.joining(",")))
                .toList();
    }
}
