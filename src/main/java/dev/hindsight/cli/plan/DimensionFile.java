package dev.hindsight.cli.plan;

import dev.hindsight.cli.client.Address;
import dev.hindsight.cli.client.LinkKind;
import dev.hindsight.cli.terminal.Failure;
import dev.hindsight.cli.terminal.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a {@code <name>.yaml} declares.
 *
 * @param links the sources and the targets by their ids, for each of the two that the file speaks of
 */
record DimensionFile(String name, Place place, ObjectNode definition, Map<LinkKind, Map<String, Link>> links) {

    /** A source or a target. */
    record Link(String id, ObjectNode body, Place place) {}

    private static final Pattern FILE_NAME = Pattern.compile("(?i)[^.].*\\.ya?ml");

    /** A folder's definition files in order of name, or the one file that the path is. */
    static List<Path> findIn(Path path) {
        try (Stream<Path> entries = Files.isRegularFile(path) ? Stream.of(path) : Files.list(path)) {
            List<Path> files = entries.filter(entry -> FILE_NAME
                            .matcher(String.valueOf(entry.getFileName()))
                            .matches())
                    .sorted()
                    .toList();
            if (files.isEmpty()) {
                throw new Failure(path + " has no definition. Each is a file such as customer.yaml.");
            }
            return files;
        } catch (IOException unreadable) {
            throw Failure.of(path, unreadable);
        }
    }

    static String nameOf(Path path) {
        return String.valueOf(path.getFileName()).replaceFirst("\\.[^.]+$", "");
    }

    static DimensionFile read(Path path) {
        String name = nameOf(path);
        var yaml = new YamlFile(path);
        ObjectNode definition = yaml.root();
        if (definition.has("name") && !Words.text(definition, "name").equals(name)) {
            throw yaml.top()
                    .field("name")
                    .fault("name is " + definition.get("name") + ", but a dimension is named by its file. Rename the"
                            + " file, or leave name out.");
        }
        if (definition.has("parents")) {
            throw yaml.top()
                    .field("parents")
                    .fault("parents is not a field of a definition. Give each parent a file of its own.");
        }
        Map<LinkKind, Map<String, Link>> links = new EnumMap<>(LinkKind.class);
        for (LinkKind kind : LinkKind.values()) {
            JsonNode section = definition.remove(kind.section());
            if (section != null) {
                links.put(kind, links(kind, section, yaml.top().field(kind.section())));
            }
        }
        return new DimensionFile(name, yaml.top(), definition, links);
    }

    /** The dimensions that its references name. */
    List<String> parents() {
        return definition
                .path("references")
                .valueStream()
                .map(reference -> Words.text(reference, "dimension"))
                .toList();
    }

    Address address() {
        return Address.DIMENSIONS.resolve(name);
    }

    /** A section lists its entries, or maps their ids to them. */
    private static Map<String, Link> links(LinkKind kind, JsonNode section, Place place) {
        if (!section.isContainer()) {
            throw place.fault(kind.section() + " must be a list. Write [] to remove them all.");
        }
        Map<String, Link> links = new LinkedHashMap<>();
        section.forEachEntry((id, entry) -> links.put(id, link(kind, entry, id, place.field(id))));
        for (int index = 0; section.isArray() && index < section.size(); index++) {
            JsonNode entry = section.get(index);
            String id = entry.hasNonNull(kind.idField()) ? Words.text(entry, kind.idField()) : kind.defaultId();
            if (links.put(id, link(kind, entry, id, place.item(index))) != null) {
                throw place.item(index).fault("Two " + kind.section() + " have the " + kind.idField() + " " + id + ".");
            }
        }
        return links;
    }

    private static Link link(LinkKind kind, JsonNode entry, String id, Place place) {
        if (!(entry instanceof ObjectNode body)) {
            throw place.fault(
                    place.path() + " must be a " + kind.noun() + ", with fields such as connection and table.");
        }
        if (id.isEmpty()) {
            throw place.fault(place.path() + " has no " + kind.idField() + ".");
        }
        if (body.hasNonNull(kind.idField()) && !Words.text(body, kind.idField()).equals(id)) {
            throw place.field(kind.idField())
                    .fault(place.path() + " has another " + kind.idField() + " than " + id + ".");
        }
        return new Link(id, body.deepCopy().without(kind.idField()), place);
    }
}
