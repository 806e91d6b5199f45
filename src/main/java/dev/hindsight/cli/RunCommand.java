package dev.hindsight.cli;

import static dev.hindsight.cli.terminal.Words.text;

import dev.hindsight.cli.client.Address;
import dev.hindsight.cli.client.LinkKind;
import dev.hindsight.cli.client.Service;
import dev.hindsight.cli.terminal.Failure;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

@Command(
        name = "run",
        description = {
            "Load from a source, or bring a target and its facts up to date, and wait for the end.",
            "A dimension with several sources and targets needs --feed or --target. A target takes --rebuild and"
                    + " --allow-loss, and the options below those are a source's."
        },
        footer = {
            "  hindsight run customer",
            "  hindsight run customer --feed main --business-date 2024-03-01 --max-rejects 10",
            "  hindsight run customer --target mart --dry-run"
        })
final class RunCommand extends LoadingCommand {

    /** A source or a target. */
    private record Link(LinkKind kind, String id) {

        String option() {
            return (kind == LinkKind.SOURCE ? "--feed " : "--target ") + id;
        }

        String title() {
            return kind.noun() + " " + id;
        }
    }

    @Parameters(paramLabel = "NAME", description = "The dimension.")
    private String name;

    @Option(names = "--feed", paramLabel = "FEED", description = "Run this feed's source.")
    private @Nullable String feed;

    @Option(names = "--target", paramLabel = "ID", description = "Run this target.")
    private @Nullable String target;

    @Override
    List<ApiParameter> apiParameters() {
        return ApiParameters.RUN;
    }

    @Override
    void run(ObjectNode result) {
        Optional<Link> named = namedLink();
        Service service = connect();
        Address dimension = Address.DIMENSIONS.resolve(name);
        Link link = choose(named, links(service, dimension));
        Address address = link.kind().address(dimension, link.id());
        if (link.kind() == LinkKind.SOURCE) {
            result.setAll(service.pull(runs(address, link, ApiParameters.SOURCE_RUN)));
            showLoad(link.title(), result, service, dimension.resolve("loads"));
            warnOfUnsetFlags(result, service.get(address).path("lastRun"));
        } else {
            result.setAll(service.post(runs(address, link, ApiParameters.TARGET_RUN)));
            showTarget(link.title(), result);
        }
    }

    private Optional<Link> namedLink() {
        if (feed != null && target != null) {
            throw new Failure.WrongUsage("Give --feed or --target, not both. To run both, run the source first.");
        }
        return Optional.ofNullable(feed)
                .map(id -> new Link(LinkKind.SOURCE, id))
                .or(() -> Optional.ofNullable(target).map(id -> new Link(LinkKind.TARGET, id)));
    }

    private static List<Link> links(Service service, Address dimension) {
        JsonNode definition = service.get(dimension);
        return Stream.of(LinkKind.values())
                .flatMap(kind -> kind.findAll(service, dimension, definition).keySet().stream()
                        .map(id -> new Link(kind, id)))
                .toList();
    }

    private Link choose(Optional<Link> named, List<Link> links) {
        if (links.isEmpty()) {
            throw new Failure(name + " has no source and no target. Declare one in its file, and run hindsight apply.");
        }
        String choices = links.stream().map(Link::option).collect(Collectors.joining(", "));
        if (named.isEmpty() && links.size() > 1) {
            throw new Failure.WrongUsage("Say what to run. " + name + " has " + choices + ".");
        }
        Link link = named.orElse(links.get(0));
        if (!links.contains(link)) {
            throw new Failure("%s has no %s. It has %s.".formatted(name, link.title(), choices));
        }
        return link;
    }

    /** The address that starts the link's run, with the options that were given. */
    private Address runs(Address address, Link link, List<ApiParameter> accepted) {
        for (ApiParameter parameter : apiParameters()) {
            if (query().containsKey(parameter.name()) && !accepted.contains(parameter)) {
                throw new Failure.WrongUsage("The " + link.title() + " takes no " + parameter.option() + ".");
            }
        }
        return address.resolve("runs").with(query());
    }

    /** A load counts as made even if its sync flags could not be set, and only the source tells of that. */
    private void warnOfUnsetFlags(JsonNode load, JsonNode lastRun) {
        if (lastRun.hasNonNull("detail") && lastRun.path("loadId").equals(load.path("id"))) {
            warn(text(lastRun, "detail"));
        }
    }

    private void showTarget(String title, JsonNode report) {
        say(
                isDryRun()
                        ? title + ": dry run, and nothing was written."
                        : "%s: %s holds revision %s."
                                .formatted(title, text(report, "table"), text(report, "revision")));
        for (JsonNode facts : report.path("facts")) {
            say(String.format(
                    Locale.ROOT,
                    "  %s (%s): %,d filled, %,d rekeyed, %,d unknown.",
                    text(facts, "table"),
                    text(facts, "keyColumn"),
                    facts.path("filled").asLong(),
                    facts.path("rekeyed").asLong(),
                    facts.path("unknown").asLong()));
        }
        report.path("warnings").forEach(warning -> say("  Warning: " + warning.asString()));
    }
}
