package dev.hindsight.cli.plan;

import static dev.hindsight.cli.terminal.Words.text;

import dev.hindsight.cli.client.Address;
import dev.hindsight.cli.client.Service;
import dev.hindsight.cli.terminal.Failure;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Checks a folder's files, and finds what applying them would change. It changes nothing. */
public final class FolderPlanner {

    private final Service service;
    private final LinkPlanner links;

    public FolderPlanner(Service service) {
        this.service = service;
        this.links = new LinkPlanner(service);
    }

    /** Fails with the first mistake of each file that has one. */
    public List<DimensionPlan> plan(Path folder) {
        List<DimensionPlan> plans = new ArrayList<>();
        List<String> mistakes = new ArrayList<>();
        Map<String, Path> filesByName = new HashMap<>();
        for (Path path : DimensionFile.findIn(folder)) {
            try {
                DimensionFile file = DimensionFile.read(path);
                Path other = filesByName.putIfAbsent(file.name(), path);
                if (other != null) {
                    throw file.place().fault("It declares the same dimension as " + other + ".");
                }
                plans.add(plan(file));
            } catch (Mistake mistake) {
                mistakes.addAll(mistake.lines());
            }
        }
        if (!mistakes.isEmpty()) {
            mistakes.add("Nothing was changed.");
            throw new Failure(mistakes);
        }
        return plans;
    }

    /** The service's dimensions that have no plan. */
    public List<String> others(List<DimensionPlan> plans) {
        var planned = plans.stream().map(DimensionPlan::name).collect(Collectors.toSet());
        return service.items(Address.DIMENSIONS)
                .map(dimension -> text(dimension, "name"))
                .filter(name -> !planned.contains(name))
                .toList();
    }

    private DimensionPlan plan(DimensionFile file) {
        ObjectNode after =
                file.place().blamedFor(() -> service.put(file.address().with("dryRun", true), file.definition()));
        Optional<ObjectNode> before = service.find(file.address());
        List<String> changes = before.map(stored -> Differences.ofDefinitions(stored, after))
                .orElseGet(() -> List.of(declaration(after)));
        return new DimensionPlan(file, after, changes, links.plan(file, before, after));
    }

    private static String declaration(JsonNode definition) {
        return "create the dimension, with the key %s and the columns %s"
                .formatted(
                        definition
                                .path("key")
                                .valueStream()
                                .map(JsonNode::asString)
                                .collect(Collectors.joining(", ")),
                        definition
                                .path("columns")
                                .valueStream()
                                .map(column -> text(column, "name"))
                                .collect(Collectors.joining(", ")));
    }
}
