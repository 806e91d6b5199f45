package dev.hindsight.cli;

import static dev.hindsight.cli.terminal.Words.text;

import dev.hindsight.cli.client.Address;
import dev.hindsight.cli.terminal.Failure;
import dev.hindsight.cli.terminal.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

@Command(
        name = "loads",
        description = "List a dimension's loads, newest first.",
        footer = {"  hindsight loads customer", "  hindsight loads customer --limit 1 --json"})
final class LoadsCommand extends Subcommand {

    private static final List<String> HEADER =
            List.of("ID", "STATUS", "MODE", "FEED", "AS OF", "ROWS", "REJECTED", "NEW", "UPDATED", "DELETED", "LACKS");

    @Parameters(paramLabel = "NAME", description = "The dimension.")
    private String name;

    @Option(names = "--limit", paramLabel = "N", description = "How many to list. 100 by default.")
    private int limit = 100;

    @Override
    void run(ObjectNode result) {
        if (limit < 1) {
            throw new Failure.WrongUsage("--limit is " + limit + ". Give 1 or more.");
        }
        List<JsonNode> reports = connect()
                .items(Address.DIMENSIONS.resolve(name).resolve("loads"))
                .limit(limit + 1L)
                .toList();
        List<JsonNode> shown = reports.stream().limit(limit).toList();
        result.putArray("loads").addAll(shown);
        List<String> ofMerges = shown.stream().anyMatch(report -> report.has("merges"))
                ? List.of("merged", "unmerged", "unmatched")
                : List.of();
        List<List<String>> rows = new ArrayList<>();
        rows.add(line(HEADER, ofMerges.stream().map(count -> count.toUpperCase(Locale.ROOT)), "LABEL"));
        shown.forEach(report -> rows.add(line(
                row(report),
                ofMerges.stream().map(count -> text(report.path("merges"), count)),
                text(report, "label"))));
        Words.table(rows).forEach(this::say);
        if (reports.size() > limit) {
            warn("There are older loads. A higher --limit lists them.");
        }
    }

    private static List<String> line(List<String> usual, Stream<String> ofMerges, String label) {
        return Stream.of(usual.stream(), ofMerges, Stream.of(label))
                .flatMap(Function.identity())
                .toList();
    }

    private static List<String> row(JsonNode report) {
        JsonNode members = report.has("merges") ? MissingNode.getInstance() : report.path("members");
        return List.of(
                text(report, "id"),
                text(report, "status")
                        + (report.has("problem") ? " (" + text(report.get("problem"), "code") + ")" : ""),
                text(report, "mode"),
                text(report, "feed"),
                text(report, "effectiveAt"),
                text(report, "rows"),
                text(report, "rejected"),
                text(members, "new"),
                text(members, "updated"),
                text(members, "deleted"),
                text(report.path("sincePrevious"), "deleted"));
    }
}
