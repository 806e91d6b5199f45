package dev.hindsight.cli.plan;

import static dev.hindsight.cli.terminal.Words.text;

import dev.hindsight.cli.client.Address;
import dev.hindsight.cli.client.LinkKind;
import dev.hindsight.cli.client.Service;
import dev.hindsight.cli.plan.DimensionFile.Link;
import dev.hindsight.cli.plan.DimensionPlan.Declaration;
import dev.hindsight.cli.plan.DimensionPlan.LinkChanges;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Compares a file's sources and targets with the service's. */
final class LinkPlanner {

    private final Service service;
    private final ObjectNode draft;

    /** Takes the file's definition as a dry run has it, with those of its parents. */
    LinkPlanner(Service service, ObjectNode draft) {
        this.service = service;
        this.draft = draft;
    }

    LinkChanges plan(DimensionFile file, Optional<ObjectNode> before, JsonNode after) {
        requireFeeds(file, namesOfFeeds(after));
        var changes = new LinkChanges(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        if (before.isEmpty()) {
            compare(LinkKind.SOURCE, file, Map.of(), id -> id, changes);
            compare(LinkKind.TARGET, file, Map.of(), id -> id, changes);
            return changes;
        }
        Map<String, String> feedNames = Differences.newNames("feeds", before.get(), after);
        compare(
                LinkKind.SOURCE,
                file,
                LinkKind.SOURCE.findAll(service, file.address(), before.get()),
                feed -> feedNames.getOrDefault(feed, feed),
                changes);
        Map<String, ObjectNode> targets = LinkKind.TARGET.findAll(service, file.address(), before.get());
        Map<String, String> columnNames = Differences.newNames("columns", before.get(), after);
        targets.values().forEach(target -> renameColumns(target, columnNames));
        compare(LinkKind.TARGET, file, targets, id -> id, changes);
        return changes;
    }

    /** A target follows the dimension's columns through a rename, so it is compared under the names that they will have. */
    private static void renameColumns(ObjectNode target, Map<String, String> newNames) {
        for (JsonNode list : target.findValues("columns", target.findValues("by", new ArrayList<>()))) {
            if (list instanceof ArrayNode names) {
                List<String> kept = names.valueStream()
                        .map(JsonNode::asString)
                        .filter(newNames::containsKey)
                        .toList();
                names.removeAll();
                kept.forEach(name -> names.add(newNames.get(name)));
            }
        }
    }

    /** @param renaming gives the id that a link will have once the definition is applied */
    private void compare(
            LinkKind kind,
            DimensionFile file,
            Map<String, ObjectNode> existing,
            UnaryOperator<String> renaming,
            LinkChanges changes) {
        Map<String, Link> wanted = file.links().get(kind);
        if (wanted == null) {
            existing.keySet()
                    .forEach(id -> changes.notes()
                            .add("The %s %s is left alone, since the file has no %s."
                                    .formatted(kind.noun(), id, kind.section())));
            return;
        }
        Map<String, ObjectNode> kept = new LinkedHashMap<>();
        existing.forEach((id, report) -> {
            if (wanted.containsKey(renaming.apply(id))) {
                kept.put(renaming.apply(id), kind.declaredIn(report));
            } else {
                changes.words().add("remove " + kind.noun() + " " + id);
                changes.removals().add(kind.address(file.address(), id));
            }
        });
        for (Link link : wanted.values()) {
            String title = kind.noun() + " " + link.id();
            ObjectNode body = kind.declaredIn(dryRun(kind, file, link));
            List<String> words = Differences.ofLinks(title, kept.get(link.id()), body);
            if (!words.isEmpty()) {
                changes.words().addAll(words);
                changes.declarations().add(new Declaration(kind.address(file.address(), link.id()), link));
            }
        }
    }

    /** A link is checked against its file's definition, which the service does not have yet. */
    private ObjectNode dryRun(LinkKind kind, DimensionFile file, Link link) {
        ObjectNode body = link.body().deepCopy();
        if (body.replace("dimension", draft) != null) {
            throw link.place().field("dimension").fault("dimension is not a field of a " + kind.noun() + ".");
        }
        Address address = kind.address(file.address(), link.id()).with("dryRun", true);
        return link.place().blamedFor(() -> service.put(address, body));
    }

    private static void requireFeeds(DimensionFile file, List<String> feeds) {
        for (Link source : file.links().getOrDefault(LinkKind.SOURCE, Map.of()).values()) {
            if (!feeds.contains(source.id())) {
                throw source.place()
                        .field("feed")
                        .fault("This source is for the feed %s, and the dimension has only %s."
                                .formatted(source.id(), String.join(", ", feeds)));
            }
        }
    }

    private static List<String> namesOfFeeds(JsonNode definition) {
        return definition
                .path("feeds")
                .valueStream()
                .map(feed -> text(feed, "name"))
                .toList();
    }
}
