package dev.hindsight.cli.plan;

import static dev.hindsight.cli.terminal.Words.text;

import dev.hindsight.cli.client.Address;
import dev.hindsight.cli.client.Service;
import dev.hindsight.cli.terminal.Failure;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Checks a folder's files, and finds what applying them would change. It changes nothing. */
public final class FolderPlanner {

    /** How the service names a dimension that stands in the way of its parent's change. */
    private static final Pattern CHILD_IN_THE_WAY =
            Pattern.compile("\\w+(?=\\.\\S+ follows the column | refers to it)");

    private final Service service;

    public FolderPlanner(Service service) {
        this.service = service;
    }

    /** Gives the plans with parents first, or fails with the first mistake of each file that has one. */
    public List<DimensionPlan> plan(Path folder) {
        List<String> mistakes = new ArrayList<>();
        Set<String> faulty = new HashSet<>();
        Map<String, DimensionFile> files = new LinkedHashMap<>();
        for (Path path : DimensionFile.findIn(folder)) {
            try {
                DimensionFile file = DimensionFile.read(path);
                DimensionFile other = files.putIfAbsent(file.name(), file);
                if (other != null) {
                    throw file.place()
                            .fault("It declares the same dimension as "
                                    + other.place().file() + ".");
                }
            } catch (Mistake mistake) {
                mistakes.addAll(mistake.lines());
                faulty.add(DimensionFile.nameOf(path));
            }
        }
        List<DimensionPlan> plans = new ArrayList<>();
        for (DimensionFile file : parentsFirst(files.keySet(), files)) {
            List<DimensionFile> line = parentsFirst(List.of(file.name()), files);
            // A parent's mistake would be reported again, as if it were the child's.
            if (line.stream().flatMap(each -> each.parents().stream()).noneMatch(faulty::contains)) {
                try {
                    plans.add(plan(file, line.subList(0, line.size() - 1)));
                } catch (Mistake mistake) {
                    mistakes.addAll(mistake.lines());
                    wayOut(mistake, files).ifPresent(mistakes::add);
                    faulty.add(file.name());
                }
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

    /** The files of these dimensions and of their ancestors, each after its parents. A circle is left for the service to refuse. */
    private static List<DimensionFile> parentsFirst(Collection<String> names, Map<String, DimensionFile> files) {
        List<DimensionFile> ordered = new ArrayList<>();
        moveParentsFirst(names, new HashMap<>(files), ordered);
        return ordered;
    }

    private static void moveParentsFirst(
            Collection<String> names, Map<String, DimensionFile> left, List<DimensionFile> ordered) {
        for (String name : names) {
            DimensionFile file = left.remove(name);
            if (file != null) {
                moveParentsFirst(file.parents(), left, ordered);
                ordered.add(file);
            }
        }
    }

    /** A parent is checked against its children as they are declared, whatever their files say. */
    private static Optional<String> wayOut(Mistake mistake, Map<String, DimensionFile> files) {
        return CHILD_IN_THE_WAY
                .matcher(String.join(" ", mistake.lines()))
                .results()
                .flatMap(found -> Stream.ofNullable(files.get(found.group())))
                .findFirst()
                .map(child -> "  Make that change in " + child.place().file()
                        + " and apply that file alone. Then apply the folder.");
    }

    private DimensionPlan plan(DimensionFile file, List<DimensionFile> ancestors) {
        ObjectNode draft = file.definition().deepCopy();
        ancestors.forEach(ancestor -> draft.withObjectProperty("parents").set(ancestor.name(), ancestor.definition()));
        ObjectNode after =
                file.place().blamedFor(() -> service.put(file.address().with("dryRun", true), draft));
        Optional<ObjectNode> before = service.find(file.address());
        List<String> changes = before.map(stored -> Differences.ofDefinitions(stored, after))
                .orElseGet(() -> List.of(declaration(after)));
        return new DimensionPlan(file, after, changes, new LinkPlanner(service, draft).plan(file, before, after));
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
