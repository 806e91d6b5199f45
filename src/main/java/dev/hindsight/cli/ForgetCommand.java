package dev.hindsight.cli;

import static dev.hindsight.cli.terminal.Words.text;

import dev.hindsight.cli.client.Address;
import dev.hindsight.cli.terminal.Words;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.node.ObjectNode;

@Command(
        name = "forget",
        description = {
            "Remove, for good, whatever held only before a day.",
            "That cannot be undone, so it needs --confirm."
        },
        footer = {
            "  hindsight forget customer --before 2019-01-01 --dry-run",
            "  hindsight forget customer --before 2019-01-01 --confirm customer"
        })
final class ForgetCommand extends Subcommand {

    @Parameters(paramLabel = "NAME", description = "The dimension.")
    private String name;

    @Option(
            names = "--before",
            paramLabel = "DATE",
            required = true,
            description = "The first day that is kept, which becomes the horizon.")
    private String before;

    @Override
    List<ApiParameter> apiParameters() {
        return List.of(
                ApiParameters.DRY_RUN,
                ApiParameter.text("confirm", "NAME", "The dimension's name again. A dry run needs none."));
    }

    @Override
    void run(ObjectNode result) {
        result.setAll(connect()
                .post(Address.DIMENSIONS
                        .resolve(name)
                        .resolve("forget")
                        .with("before", before)
                        .with(query())));
        say("%s %s what held only before %s: %s and %s."
                .formatted(
                        name,
                        isDryRun() ? "would forget" : "has forgotten",
                        text(result, "horizon"),
                        Words.count(result.path("members").asLong(), "member"),
                        Words.count(result.path("versions").asLong(), "version")));
        Words.followers(result).forEach(this::say);
    }
}
