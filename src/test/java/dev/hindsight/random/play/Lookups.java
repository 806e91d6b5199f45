package dev.hindsight.random.play;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.random.draw.Dice;
import dev.hindsight.random.model.Model;
import dev.hindsight.random.model.Version;
import dev.hindsight.random.scenario.Column;
import dev.hindsight.random.scenario.Field;
import dev.hindsight.random.scenario.Scenario;
import dev.hindsight.random.scenario.Step;
import dev.hindsight.random.scenario.Values;
import dev.hindsight.testing.Api;
import dev.hindsight.testing.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Checks where facts and keys lead. */
record Lookups(Model model, Remote remote, Display display) {

    /** Few facts take another path than many. */
    void byKey(Dice dice) {
        List<Step.Fact> facts = IntStream.range(0, Scenario.MERGED_MEMBERS)
                .boxed()
                .flatMap(member -> Dice.everyTime().stream().map(time -> new Step.Fact(member, time)))
                .toList();
        for (List<Step.Fact> some : List.of(facts, List.of(dice.oneOf(facts)))) {
            List<ObjectNode> rows = requests().facts(some);
            compare(
                    "/lookups?onMissing=unknown",
                    rows,
                    some.stream().map(model::find).toList());
        }
    }

    /** Asks for each value of one or two columns at each time. Of the ambiguous facts it asks for one, since that fails the request. */
    void byColumns(Dice dice) {
        List<Column> columns = model.definition().columns().stream()
                .filter(column -> !column.domain().type().equals("json"))
                .toList();
        if (columns.isEmpty()) {
            return;
        }
        List<Column> by = Stream.generate(() -> dice.oneOf(columns))
                .limit(dice.percent(25) ? 2 : 1)
                .distinct()
                .toList();
        List<ObjectNode> clear = new ArrayList<>();
        List<ObjectNode> ambiguous = new ArrayList<>();
        List<Optional<Version>> expected = new ArrayList<>();
        for (String time : Dice.everyTime()) {
            for (int pick = 0; pick < Field.Domain.PICKS; pick++) {
                ObjectNode fact = Api.JSON.createObjectNode().put("_as_of", time);
                Values values = Values.NONE;
                for (Column column : by) {
                    JsonNode value =
                            Api.json(column.domain().literal(fact.size() == 1 ? pick : dice.below(Field.Domain.PICKS)));
                    fact.set(column.name(), value);
                    values = values.with(
                            column.field(),
                            column.inLetterCase(
                                    Values.meaning(value, column.domain().type())));
                }
                List<Version> found = model.table()
                        .groups()
                        .findBy(values, model.definition().calendar().ofQuery(time));
                if (found.size() > 1) {
                    ambiguous.add(fact);
                } else {
                    clear.add(fact);
                    expected.add(found.stream().findAny());
                }
            }
        }
        String path =
                by.stream().map(Column::name).collect(Collectors.joining(",", "/lookups?onMissing=unknown&by=", ""));
        compare(path, clear, expected);
        if (!ambiguous.isEmpty()) {
            remote.send("POST", path, List.of(dice.oneOf(ambiguous)).toString()).refused(ErrorCode.AMBIGUOUS_MATCH);
        }
    }

    void latest() {
        for (int key = 1; key <= model.keys().issued(); key++) {
            String path = "/versions/" + display.key(key) + "/latest";
            Reply reply = remote.get(path);
            model.latest(key)
                    .ifPresentOrElse(
                            version -> display.compare(path, List.of(version), List.of(reply.ok())),
                            () -> assertThat(reply.status())
                                    .as("status of %s: %s", path, reply.text())
                                    .isEqualTo(410));
        }
    }

    /** Shows only the facts whose keys are wrong, since there are hundreds. */
    private void compare(String path, List<ObjectNode> facts, List<Optional<Version>> expected) {
        List<JsonNode> answers = remote.ask(path, facts.toString()).items();
        assertThat(answers).as("the answers to %s", path).hasSameSizeAs(facts);
        List<String> wrong = new ArrayList<>();
        for (int i = 0; i < facts.size(); i++) {
            String given = answers.get(i).required("surrogateKey").toString();
            if (!given.equals(display.keyOrUnknown(expected.get(i)))) {
                wrong.add(
                        "%n%s got %s and not %s".formatted(facts.get(i), given, display.keyOrUnknown(expected.get(i))));
            }
        }
        assertThat(wrong).as("the facts that %s gets wrong", path).isEmpty();
    }

    private Requests requests() {
        return new Requests(model.definition());
    }
}
