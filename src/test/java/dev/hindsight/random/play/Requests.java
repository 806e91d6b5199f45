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

    /** Ids sort differently as numbers and as text, and in a composite key they repeat in each region. */
    ObjectNode key(int member) {
        ObjectNode key = Api.JSON.createObjectNode();
        Definition.KeyShape shape = definition.layout().key();
        if (shape == Definition.KeyShape.NUMBER) {
            return key.put("id", member * 7 - 5);
        }
        String firstRegion = shape == Definition.KeyShape.WITH_NULLABLE_PART ? null : "a";
        return key.put("region", member < 2 ? firstRegion : "a,ü/b")
                .put("id", (member < 2 ? member : member - 2) * 7 + 3);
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
