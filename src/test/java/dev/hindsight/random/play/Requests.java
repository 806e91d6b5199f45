package dev.hindsight.random.play;

import dev.hindsight.random.scenario.Definition;
import dev.hindsight.random.scenario.Step;
import dev.hindsight.testing.Api;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tools.jackson.databind.node.ObjectNode;

/** A scenario's parts as the API spells them. */
record Requests(Definition definition) {

    ObjectNode key(int member) {
        ObjectNode key = Api.JSON.createObjectNode();
        Definition.KeyShape shape = definition.layout().key();
        return (shape.hasRegion() ? key.put("region", shape.regionOf(member)) : key).put("id", shape.idOf(member));
    }

    /** Where letter case does not matter, every other variant is in capitals. */
    ObjectNode spelledKey(int member, int variant) {
        ObjectNode key = key(member);
        return definition.layout().key() == Definition.KeyShape.WITH_LOWER_CASE_PART && variant % 2 == 0
                ? key.put("region", key.required("region").stringValue().toUpperCase(Locale.ROOT))
                : key;
    }

    String path(int member) {
        return spelledKey(member, member)
                .valueStream()
                .map(value -> Api.encode(Records.cell(value)))
                .collect(Collectors.joining(",", "/members/", ""));
    }

    List<ObjectNode> facts(List<Step.Fact> facts) {
        return IntStream.range(0, facts.size())
                .mapToObj(index -> spelledKey(facts.get(index).member(), index)
                        .put("_as_of", facts.get(index).at()))
                .toList();
    }
}
