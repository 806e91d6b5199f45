package dev.hindsight.cli;

import static dev.hindsight.cli.terminal.Words.text;

import dev.hindsight.cli.client.Address;
import dev.hindsight.cli.terminal.Failure;
import dev.hindsight.cli.terminal.Words;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.node.ObjectNode;

@Command(
        name = "status",
        description = {"Show what failed, went stale or is behind.", "Exits with 1 unless all is healthy."},
        footer = {"  hindsight status", "  hindsight status customer --json"})
final class StatusCommand extends Subcommand {

    private static final List<String> HEADER = List.of("DIMENSION", "PART", "STATE", "AS OF", "DETAIL");

    @Parameters(paramLabel = "NAME", arity = "0..1", description = "Only this dimension.")
    private @Nullable String name;

    @Override
    void run(ObjectNode result) {
        Address all = Address.API.resolve("status");
        ObjectNode status = connect().get(name == null ? all : all.with("dimension", name));
        result.setAll(status);

        Stream<List<String>> items = status.path("items")
                .valueStream()
                .map(item -> List.of(
                        text(item, "dimension"),
                        item.hasNonNull("feed") ? "feed " + text(item, "feed") : "target " + text(item, "target"),
                        text(item, "state"),
                        text(item, "lastEffectiveAt"),
                        text(item, "detail")));
        Stream<List<String>> retentions = status.path("overdueRetentions")
                .valueStream()
                .map(overdue ->
                        List.of(text(overdue, "dimension"), "retention", "overdue", "", text(overdue, "detail")));
        Words.table(Stream.concat(Stream.of(HEADER), Stream.concat(items, retentions))
                        .toList())
                .forEach(this::say);
        status.path("skippedTables")
                .forEach(skipped -> say("No feed follows the change events of " + text(skipped, "table") + "."));

        if (!status.path("healthy").asBoolean()) {
            throw new Failure("Not healthy.");
        }
    }
}
