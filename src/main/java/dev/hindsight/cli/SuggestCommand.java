package dev.hindsight.cli;

import static dev.hindsight.cli.terminal.Words.text;

import dev.hindsight.cli.client.Address;
import dev.hindsight.cli.client.InputFile;
import dev.hindsight.cli.plan.YamlText;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

@Command(
        name = "suggest",
        description =
                "Print a definition for a sample file, as YAML that apply takes. Extracts of several days give the key that most rows keep.",
        footer = "  hindsight suggest extracts/*.csv > dimensions/customer.yaml")
final class SuggestCommand extends Subcommand {

    /** The service takes no more files than this. */
    private static final int MAX_FILES = 12;

    @Parameters(arity = "1..*", paramLabel = "FILE", description = "In any format that load takes, oldest first.")
    private List<Path> paths;

    @Mixin
    private InputOptions input;

    @Override
    List<ApiParameter> apiParameters() {
        return ApiParameters.SUGGEST;
    }

    @Override
    void run(ObjectNode result) {
        List<InputFile> files = spread(paths).stream().map(input::file).toList();
        ObjectNode suggestion = connect()
                .postFiles(Address.API.resolve("definition-suggestions").with(query()), files);
        result.setAll(suggestion);
        say("# Check the key before the first load. After it, key, grain and timeZone cannot change.");
        say("# Versions are dated to the microsecond, in UTC. For daily extracts, set grain to day.");
        if (files.size() < paths.size()) {
            say("# It is made from %d of the %d files, spread from the first to the last."
                    .formatted(files.size(), paths.size()));
        }
        suggestion.path("doubts").forEach(doubt -> say("# Unsure: " + doubt.asString()));
        suggestion.remove("doubts");
        JsonNode importing = suggestion.remove("import");
        if (importing != null) {
            say("# " + new OptionSpelling(ApiParameters.LOAD).reword(text(importing, "advice")));
            say("#   hindsight load NAME " + quoted(files.get(files.size() - 1).name()) + " "
                    + options(importing.path("parameters")));
        }
        YamlText.lines(suggestion).forEach(this::say);
    }

    private static List<Path> spread(List<Path> paths) {
        return paths.size() <= MAX_FILES
                ? paths
                : IntStream.range(0, MAX_FILES)
                        .mapToObj(n -> paths.get(n * (paths.size() - 1) / (MAX_FILES - 1)))
                        .toList();
    }

    private static String options(JsonNode parameters) {
        return ApiParameters.LOAD.stream()
                .filter(parameter -> parameters.hasNonNull(parameter.name()))
                .map(parameter -> parameter.option(quoted(text(parameters, parameter.name()))))
                .collect(Collectors.joining(" "));
    }

    /** Quotes a word for a shell, if it needs that. */
    private static String quoted(String word) {
        return word.matches("[\\w.-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
