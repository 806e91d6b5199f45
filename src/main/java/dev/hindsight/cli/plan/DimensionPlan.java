package dev.hindsight.cli.plan;

import dev.hindsight.cli.client.Address;
import dev.hindsight.cli.client.Service;
import dev.hindsight.cli.terminal.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** What it takes to bring one dimension in line with its file. */
public final class DimensionPlan {

    /** A source or a target that is new or differs. */
    record Declaration(Address address, DimensionFile.Link link) {}

    /** @param notes a sentence for each source or target that the service has and the file does not speak of */
    record LinkChanges(
            List<String> words, List<Address> removals, List<Declaration> declarations, List<String> notes) {}

    private final DimensionFile file;
    private final JsonNode dryRun;
    private final List<String> changes;
    private final LinkChanges links;

    DimensionPlan(DimensionFile file, JsonNode dryRun, List<String> definitionChanges, LinkChanges links) {
        this.file = file;
        this.dryRun = dryRun;
        this.links = links;
        this.changes = new ArrayList<>(definitionChanges);
        changes.addAll(links.words());
    }

    public String name() {
        return file.name();
    }

    public boolean differs() {
        return !changes.isEmpty() || changesHistory();
    }

    public List<String> losses() {
        return dryRun.path("losses").valueStream().map(JsonNode::asString).toList();
    }

    public List<String> lines() {
        List<String> lines = new ArrayList<>(List.of(name() + (differs() ? ":" : ": no changes")));
        changes.forEach(change -> lines.add("  " + change));
        if (changesHistory()) {
            lines.add("  " + Words.effect(dryRun));
        } else if (differs() && losses().isEmpty() && dryRun.path("revision").asLong() > 0) {
            lines.add("  No member, version or surrogate key changes.");
        }
        lines.addAll(Words.followers(dryRun));
        losses().forEach(loss -> lines.add("  Needs --allow-loss: this would " + loss + "."));
        notes().forEach(note -> lines.add("  " + note));
        return lines;
    }

    public ObjectNode json() {
        ObjectNode json =
                JsonNodeFactory.instance.objectNode().put("name", name()).put("differs", differs());
        changes.forEach(json.putArray("changes")::add);
        json.set("members", dryRun.path("members"));
        json.set("versions", dryRun.path("versions"));
        json.putArray("followers").addAll(dryRun.path("followers").values());
        losses().forEach(json.putArray("losses")::add);
        notes().forEach(json.putArray("notes")::add);
        return json;
    }

    /** Applies the plan with its losses. Removals come first, while their feeds still have their old names. */
    public void apply(Service service) {
        links.removals().forEach(service::delete);
        // What the plan did not show is refused, should a load or another definition have come between.
        Address asPlanned = file.address()
                .with("allowLoss", !losses().isEmpty())
                .with("plannedRevision", dryRun.path("revision").asLong())
                .with("maxLostKeys", dryRun.path("lostKeys").asLong());
        file.place().blamedFor(() -> service.put(asPlanned, file.definition()));
        for (Declaration declaration : links.declarations()) {
            DimensionFile.Link link = declaration.link();
            link.place().blamedFor(() -> service.put(declaration.address(), link.body()));
        }
    }

    private List<String> notes() {
        Stream<String> aliases = dryRun.path("suggestedAliases")
                .propertyStream()
                .map(alias ->
                        "A file or a source that still has %1$s will be refused. To go on reading it, add %1$s to the aliases of %2$s."
                                .formatted(alias.getValue().asString(), alias.getKey()));
        return Stream.concat(aliases, links.notes().stream()).toList();
    }

    private boolean changesHistory() {
        return dryRun.path("versions").valueStream().anyMatch(count -> count.asLong() > 0);
    }
}
