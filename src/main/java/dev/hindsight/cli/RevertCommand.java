package dev.hindsight.cli;

import static dev.hindsight.cli.terminal.Words.text;

import dev.hindsight.cli.client.Address;
import dev.hindsight.cli.terminal.Words;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.node.ObjectNode;

@Command(
        name = "revert",
        description = {"Take one load back.", "To undo that, load its file again."},
        footer = {"  hindsight revert customer 17 --dry-run", "  hindsight revert customer 17"})
final class RevertCommand extends Subcommand {

    @Parameters(index = "0", paramLabel = "NAME", description = "The dimension.")
    private String name;

    @Parameters(index = "1", paramLabel = "ID", description = "The load, as loads lists it.")
    private long id;

    @Override
    List<ApiParameter> apiParameters() {
        return List.of(ApiParameters.DRY_RUN);
    }

    @Override
    void run(ObjectNode result) {
        result.setAll(connect()
                .post(Address.DIMENSIONS
                        .resolve(name)
                        .resolve("loads")
                        .resolve(id)
                        .resolve("revert")
                        .with(query())));
        say("Load %s, as of %s, %s reverted. %s"
                .formatted(
                        id,
                        text(result, "effectiveAt"),
                        isDryRun() ? "would be" : "is",
                        result.has("merges")
                                ? "A load of merges changes no version. Its own report: " + Words.merges(result)
                                : Words.effect(result)));
        if (result.hasNonNull("sincePrevious")) {
            say(Words.ownChanges(result));
        }
        Words.followers(result).forEach(this::say);
    }
}
