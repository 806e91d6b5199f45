package dev.hindsight.random.play;

import dev.hindsight.random.draw.Dice;
import dev.hindsight.random.model.Ancestry;
import dev.hindsight.random.model.Model;
import dev.hindsight.random.model.Version;
import dev.hindsight.random.scenario.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Checks a dimension's orphans and its hierarchy, as of a time that the dice pick. */
record ReferenceLists(Model model, Remote remote, Display display) {

    void check(Dice dice) {
        String time = dice.anyTime();
        Ancestry ancestry = new Ancestry(model, model.definition().calendar().ofQuery(time));
        int pageSize = dice.percent(25) ? 2 : 1000;
        for (Reference reference : model.definition().references()) {
            String query = "?reference=" + reference.label() + "&asOf=" + time;
            orphans("/orphans" + query, pageSize, ancestry, reference);
            if (reference.dimension() == model.place()) {
                hierarchy("/hierarchy" + query, pageSize, ancestry, reference);
            }
        }
    }

    private void orphans(String path, int pageSize, Ancestry ancestry, Reference reference) {
        Stream<Map<String, String>> expected = ancestry.orphansOf(reference).stream()
                .map(version -> Grid.row(
                        "key",
                        display.member(version.member()),
                        "parent id",
                        version.attributes().get(reference.id())));
        Stream<Map<String, String>> actual = remote.inPagesOf(pageSize, path).stream()
                .map(item -> Grid.row(
                        "key",
                        Display.member(item.required("key")),
                        "parent id",
                        item.required("parentKey").required("id")));
        new Grid(expected.toList()).mustMatch(new Grid(actual.toList()), remote.name() + path);
    }

    private void hierarchy(String path, int pageSize, Ancestry ancestry, Reference reference) {
        List<Map<String, String>> expected = new ArrayList<>();
        for (Version version : model.table().validAt(ancestry.time())) {
            List<Integer> way = ancestry.wayUp(version, reference);
            way.forEach(ancestor -> expected.add(Grid.row(
                    "key",
                    display.member(version.member()),
                    "ancestor",
                    display.member(ancestor),
                    "depth",
                    way.indexOf(ancestor))));
        }
        Stream<Map<String, String>> actual = remote.inPagesOf(pageSize, path).stream()
                .map(item -> Grid.row(
                        "key",
                        Display.member(item.required("key")),
                        "ancestor",
                        Display.member(item.required("ancestor")),
                        "depth",
                        item.required("depth")));
        new Grid(expected).mustMatch(new Grid(actual.toList()), remote.name() + path);
    }
}
