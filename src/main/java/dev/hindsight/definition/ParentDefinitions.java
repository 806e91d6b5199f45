package dev.hindsight.definition;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Dimensions;
import dev.hindsight.model.definition.Definition;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The dimensions that a definition may refer to: those that are declared and, for a dry run, drafts in their place. */
final class ParentDefinitions {

    private final Dimensions dimensions;
    private final Map<String, DefinitionRequest> drafts = new HashMap<>();
    private final Map<String, Definition> readDrafts = new HashMap<>();

    ParentDefinitions(Dimensions dimensions) {
        this.dimensions = dimensions;
    }

    void addDraft(DefinitionRequest draft) {
        drafts.put(draft.name(), draft);
    }

    Optional<Definition> of(String name) {
        DefinitionRequest draft = drafts.get(name);
        if (draft != null && !readDrafts.containsKey(name)) {
            readDrafts.put(name, wouldHave(draft));
        }
        return Optional.ofNullable(readDrafts.get(name))
                .or(() -> dimensions.findByName(name).map(Dimension::definition));
    }

    /** The definition that a request would give its dimension, whether or not that exists. */
    Definition wouldHave(DefinitionRequest request) {
        return dimensions
                .findByName(request.name())
                .map(request::replacingThatOf)
                .orElseGet(request::forNewDimension);
    }

    /** The dimensions through which one refers to another, from the first to the last. */
    Optional<List<String>> wayBetween(String from, String to) {
        Deque<List<String>> ways = new ArrayDeque<>(List.of(List.of(from)));
        Set<String> seen = new HashSet<>();
        while (!ways.isEmpty()) {
            List<String> way = ways.remove();
            String last = way.get(way.size() - 1);
            if (last.equals(to)) {
                return Optional.of(way);
            }
            parentsOf(last).stream()
                    .filter(seen::add)
                    .forEach(parent -> ways.add(
                            Stream.concat(way.stream(), Stream.of(parent)).toList()));
        }
        return Optional.empty();
    }

    private Collection<String> parentsOf(String name) {
        DefinitionRequest draft = drafts.get(name);
        return draft != null
                ? draft.parents()
                : dimensions.findByName(name).map(Dimension::parents).orElse(List.of());
    }
}
