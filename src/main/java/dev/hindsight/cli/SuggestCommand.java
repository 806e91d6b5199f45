package dev.hindsight.cli;

import static dev.hindsight.cli.terminal.Words.text;

import dev.hindsight.cli.client.Address;
import dev.hindsight.cli.client.InputFile;
import dev.hindsight.cli.plan.YamlText;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

@Command(
        name = "suggest",
        description = "Print a definition for a sample file, as YAML that apply takes.",
        footer = "  hindsight suggest customers.csv > dimensions/customer.yaml")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class SuggestCommand extends Subcommand {

    @Parameters(paramLabel = "FILE", description = "In any format that load takes.")
    private Path path;

    @Mixin
    private CharsetOption charset;

    @Override
    List<ApiParameter> apiParameters() {
        return ApiParameters.FILE;
    }

    @Override
    void run(ObjectNode result) {
        InputFile file = charset.file(path);
        ObjectNode suggestion =
                connect().examine(Address.API.resolve("definition-suggestions").with(query()), file);
        result.setAll(suggestion);
        say("# Check the key before the first load. After it, key, grain and timeZone cannot change.");
        say("# Versions are dated to the microsecond, in UTC. For daily extracts, set grain to day.");
        JsonNode importing = suggestion.remove("import");
        if (importing != null) {
            say("# " + new OptionSpelling(ApiParameters.LOAD).reword(text(importing, "advice")));
            say("#   hindsight load NAME " + quoted(file.name()) + " " + options(importing.path("parameters")));
        }
        YamlText.lines(suggestion).forEach(this::say);
    }

    private static String options(JsonNode parameters) {
        return ApiParameters.LOAD.stream()
                .filter(parameter -> parameters.hasNonNull(parameter.name()))
                .map(parameter -> parameter.option(quoted(text(parameters, parameter.name()))))
                .collect(Collectors.joining(" "));
    }

    /** As a shell needs it. */
    private static String quoted(String word) {
        return word.matches("[\\w.-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
