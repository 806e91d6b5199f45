package dev.hindsight.cli.plan;

import static dev.hindsight.cli.terminal.Words.text;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Puts into words how one definition differs from another. Both are as the service gives them, with their defaults. */
final class Differences {

    private static final Set<String> NO_SETTINGS = Set.of(
            "name",
            "revision",
            "horizon",
            "members",
            "versions",
            "followers",
            "losses",
            "lostKeys",
            "renames",
            "suggestedAliases",
            "references",
            "columns",
            "feeds");

    private Differences() {}

    static List<String> ofDefinitions(ObjectNode before, ObjectNode after) {
        List<String> changes = new ArrayList<>(ofFields(
                before.deepCopy().without(NO_SETTINGS), after.deepCopy().without(NO_SETTINGS), ""));
        for (String noun : List.of("reference", "column", "feed")) {
            String list = noun + "s";
            changes.addAll(ofParts(noun, before.path(list), after.path(list), newNames(list, before, after)));
        }
        return changes;
    }

    /**
     * Compares two states of a source or a target.
     *
     * @param title such as "target mart"
     * @param before null for one that is new
     */
    static List<String> ofLinks(String title, @Nullable ObjectNode before, ObjectNode after) {
        List<String> changes = new ArrayList<>();
        if (before == null) {
            changes.add("add " + title + ": " + describe(settingsOfLink(after))
                    + (after.hasNonNull("columns") ? ", columns " + columnsOf(after) : ""));
        } else {
            changes.addAll(ofFields(settingsOfLink(before), settingsOfLink(after), " of " + title));
            if (!columnsOf(before).equals(columnsOf(after))) {
                changes.add("change columns of %s from %s to %s".formatted(title, columnsOf(before), columnsOf(after)));
            }
        }
        changes.addAll(ofFactTables(title, before == null ? Map.of() : factTables(before), factTables(after)));
        return changes;
    }

    /** @param owner what has the fields, such as " of column city" */
    private static List<String> ofFields(JsonNode before, JsonNode after, String owner) {
        Set<String> names = new LinkedHashSet<>(before.propertyNames());
        names.addAll(after.propertyNames());
        return names.stream()
                .filter(name -> !areEqual(before.path(name), after.path(name)))
                .map(name -> "change %s%s from %s to %s"
                        .formatted(name, owner, show(before.path(name)), show(after.path(name))))
                .toList();
    }

    /** The fields that say something, as in {@code type "text", scdType 1}. */
    private static String describe(JsonNode object) {
        return object.propertyStream()
                .filter(field -> !isNothing(field.getValue())
                        && !field.getValue().toString().equals("false"))
                .map(field -> field.getKey() + " " + field.getValue())
                .collect(Collectors.joining(", "));
    }

    /** Maps the name of each column or feed that stays to its new name. {@code after} is a dry run's answer, with its renames. */
    static Map<String, String> newNames(String list, JsonNode before, JsonNode after) {
        Map<String, String> newNames = new LinkedHashMap<>();
        after.path("renames").path(list).forEachEntry((name, newName) -> newNames.put(name, newName.asString()));
        Set<String> unclaimed = byName(after.path(list)).keySet();
        unclaimed.removeAll(Set.copyOf(newNames.values()));
        byName(before.path(list)).keySet().stream()
                .filter(unclaimed::contains)
                .forEach(name -> newNames.putIfAbsent(name, name));
        return newNames;
    }

    private static List<String> ofParts(String noun, JsonNode before, JsonNode after, Map<String, String> newNames) {
        Map<String, JsonNode> wanted = byName(after);
        List<String> changes = new ArrayList<>();
        List<String> kept = new ArrayList<>();
        byName(before).forEach((name, part) -> {
            String newName = newNames.get(name);
            if (newName == null) {
                changes.add("drop " + noun + " " + name);
                return;
            }
            if (!newName.equals(name)) {
                changes.add("rename " + noun + " " + name + " to " + newName);
            }
            changes.addAll(ofFields(part, wanted.getOrDefault(newName, part), " of " + noun + " " + newName));
            kept.add(newName);
        });
        wanted.forEach((name, part) -> {
            if (!kept.contains(name)) {
                changes.add("add " + noun + " " + name + (describe(part).isEmpty() ? "" : ": " + describe(part)));
            }
        });
        if (!wanted.keySet().stream().filter(kept::contains).toList().equals(kept)) {
            changes.add("reorder the " + noun + "s: " + String.join(", ", wanted.keySet()));
        }
        return changes;
    }

    private static List<String> ofFactTables(String target, Map<String, JsonNode> before, Map<String, JsonNode> after) {
        List<String> changes = new ArrayList<>();
        before.forEach((name, table) -> changes.addAll(
                after.containsKey(name)
                        ? ofFields(table, after.get(name), " of " + name + " in " + target)
                        : List.of("remove " + name + " from " + target)));
        after.forEach((name, table) -> {
            if (!before.containsKey(name)) {
                changes.add("add " + name + " to " + target + ": " + describe(table));
            }
        });
        return changes;
    }

    /** A table may be listed once for each of its key columns, and the order of the list means nothing. */
    private static Map<String, JsonNode> factTables(ObjectNode link) {
        Map<String, JsonNode> byName = new LinkedHashMap<>();
        for (JsonNode table : link.path("facts")) {
            byName.put(
                    "fact table %s (%s)".formatted(text(table, "table"), text(table, "keyColumn")),
                    ((ObjectNode) table).deepCopy().without(List.of("table", "keyColumn")));
        }
        return byName;
    }

    private static ObjectNode settingsOfLink(ObjectNode link) {
        return link.deepCopy().without(List.of("columns", "facts"));
    }

    /** Unlike any other list, a target's columns mean all if they are left out, and none if they are empty. */
    private static String columnsOf(ObjectNode link) {
        return link.hasNonNull("columns") ? link.get("columns").toString() : "all";
    }

    private static Map<String, JsonNode> byName(JsonNode parts) {
        Map<String, JsonNode> byName = new LinkedHashMap<>();
        for (JsonNode part : parts.values()) {
            byName.put(text(part, "name"), ((ObjectNode) part).deepCopy().without("name"));
        }
        return byName;
    }

    /** A number from a file is a decimal and the same from the service an integer, so values are compared as text. */
    private static boolean areEqual(JsonNode one, JsonNode other) {
        if (one.isObject() && other.isObject()) {
            return Stream.concat(one.propertyNames().stream(), other.propertyNames().stream())
                    .allMatch(name -> areEqual(one.path(name), other.path(name)));
        }
        return show(one).equals(show(other));
    }

    private static String show(JsonNode value) {
        return isNothing(value) ? "none" : value.toString();
    }

    private static boolean isNothing(JsonNode value) {
        return value.isMissingNode() || value.isNull() || (value.isContainer() && value.isEmpty());
    }
}
