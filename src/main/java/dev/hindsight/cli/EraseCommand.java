package dev.hindsight.cli;

import dev.hindsight.cli.client.Address;
import dev.hindsight.cli.client.Service;
import dev.hindsight.cli.terminal.Failure;
import dev.hindsight.cli.terminal.Words;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

@Command(
        name = "erase",
        description = {
            "Erase members, or some of their values, from everything stored.",
            "That cannot be undone, so it needs --confirm."
        },
        footer = {
            "  hindsight erase customer 17 42 --dry-run",
            "  hindsight erase customer --file requests.csv --columns name,email --confirm customer",
            "  hindsight erase customer --deleted-before 2019-01-01 --keep-out=false --confirm customer"
        })
final class EraseCommand extends Subcommand {

    @Parameters(index = "0", paramLabel = "NAME", description = "The dimension.")
    private String name;

    @Parameters(
            index = "1..*",
            paramLabel = "KEY",
            description = "A member's key. One of several columns has its values joined by commas.")
    private List<String> keys = List.of();

    @Option(names = "--file", paramLabel = "FILE", description = "The members' keys, in any format that load takes.")
    private Optional<Path> file = Optional.empty();

    @Option(names = "--confirm", paramLabel = "NAME", description = "The dimension's name again. A dry run needs none.")
    private String confirm = "";

    @Mixin
    private InputOptions input;

    @Override
    List<ApiParameter> apiParameters() {
        return ApiParameters.ERASE;
    }

    @Override
    void run(ObjectNode result) {
        if (Collections.frequency(
                        List.of(!keys.isEmpty(), file.isPresent(), query().containsKey("deletedBefore")), true)
                != 1) {
            throw new Failure.WrongUsage(
                    "Say whom to erase in one way: with keys, with --file or with --deleted-before.");
        }
        if (!isDryRun() && !confirm.equals(name)) {
            throw new Failure.WrongUsage(
                    "Erasing cannot be undone. --dry-run shows what would go. To erase it, add --confirm " + name
                            + ".");
        }
        result.setAll(send(connect()));
        report(result);
    }

    private ObjectNode send(Service service) {
        Address dimension = Address.DIMENSIONS.resolve(name);
        Address erasures = dimension.resolve("erasures").with(query());
        if (file.isPresent()) {
            return service.postFiles(erasures, List.of(input.file(file.get())));
        }
        return keys.isEmpty()
                ? service.post(erasures)
                : service.post(erasures, rows(texts(service.get(dimension).path("key"))));
    }

    private ArrayNode rows(List<String> columns) {
        ArrayNode rows = JsonNodeFactory.instance.arrayNode();
        for (String key : keys) {
            List<String> values = columns.size() == 1 ? List.of(key) : List.of(key.split(",", -1));
            if (values.size() != columns.size()) {
                throw new Failure.WrongUsage("Each key needs a value for each of " + String.join(",", columns)
                        + ", joined by commas. If a value has a comma of its own, use --file.");
            }
            ObjectNode row = rows.addObject();
            IntStream.range(0, columns.size()).forEach(part -> row.put(columns.get(part), values.get(part)));
        }
        return rows;
    }

    private void report(JsonNode receipt) {
        say("%s %s%s of %s: %s and %s."
                .formatted(
                        isDryRun() ? "Would erase" : "Erased",
                        query().containsKey("columns")
                                ? String.join(", ", texts(receipt.path("columns"))) + " in "
                                : "",
                        Words.count(receipt.path("members").asLong(), "member"),
                        name,
                        Words.count(receipt.path("versions").asLong(), "version"),
                        Words.count(receipt.path("observations").asLong(), "observation")));
        if (receipt.path("unknown").asLong() > 0) {
            say("  Named by no load: " + Words.count(receipt.path("unknown").asLong(), "key") + ".");
        }
        Words.followers(receipt).forEach(this::say);
        if (!receipt.path("pendingTargets").isEmpty()) {
            say("  Targets that still hold it: " + String.join(", ", texts(receipt.path("pendingTargets"))) + ".");
        }
    }

    private static List<String> texts(JsonNode array) {
        return array.valueStream().map(JsonNode::asString).toList();
    }
}
