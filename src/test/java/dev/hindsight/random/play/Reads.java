package dev.hindsight.random.play;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.random.draw.Dice;
import dev.hindsight.random.model.Groups;
import dev.hindsight.random.model.Model;
import dev.hindsight.random.model.Table;
import dev.hindsight.random.model.Version;
import dev.hindsight.random.scenario.Calendar;
import dev.hindsight.random.scenario.Column;
import dev.hindsight.random.scenario.Scenario;
import dev.hindsight.random.scenario.Values;
import dev.hindsight.testing.Reply;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Checks the ways to read the latest revision. Where there are many questions to ask, the dice pick one. */
record Reads(Model model, Remote remote, Display display) {

    /** Returns the loads' ids by arrival. */
    List<Long> loads() {
        List<JsonNode> loads = new ArrayList<>();
        remote.all("/loads").forEach(load -> loads.add(0, load));
        assertThat(loads.stream().map(load -> load.required("status").asString()))
                .as("the loads' statuses, oldest first")
                .containsExactlyElementsOf(model.journal().statuses());
        return loads.stream().map(load -> load.required("id").longValue()).toList();
    }

    void keys(Dice dice) {
        if (model.keys().issued() == 0) {
            return;
        }
        List<Integer> retired = IntStream.rangeClosed(1, model.keys().issued())
                .filter(key -> model.table().withKey(key).isEmpty())
                .boxed()
                .toList();
        Stream<Map<String, String>> expected = retired.stream()
                .map(key -> Grid.row("retired", display.key(key), "resolvesTo", display.keyOrUnknown(resolve(key))));
        Stream<Map<String, String>> actual = remote.all("/retired-keys").stream()
                .map(item ->
                        Grid.row("retired", item.required("surrogateKey"), "resolvesTo", item.required("resolvesTo")));
        sorted(expected).mustMatch(sorted(actual), "The retired keys");

        int key = retired.isEmpty() || dice.percent(25)
                ? 1 + dice.below(model.keys().issued())
                : dice.oneOf(retired);
        Reply reply = remote.get("/versions/" + display.key(key));
        resolve(key)
                .ifPresentOrElse(
                        version -> display.compare("Key " + display.key(key), List.of(version), List.of(reply.ok())),
                        () -> reply.refused(ErrorCode.GONE));
    }

    private Optional<Version> resolve(int key) {
        return model.keys().resolve(key, model.table());
    }

    void asOf(Dice dice) {
        String time = dice.anyTime();
        List<Version> valid = model.table().validAt(calendar().ofQuery(time));
        if (dice.percent(50)) {
            String path = "/members?asOf=" + time;
            display.compare(path, valid, remote.inPagesOf(dice.percent(25) ? 2 : 1000, path));
            return;
        }
        int member = dice.below(3);
        String path = new Requests(model.definition()).path(member) + "?asOf=" + time;
        Reply reply = remote.get(path);
        display.compare(
                path, model.table().with(valid).of(member), reply.status() == 404 ? List.of() : List.of(reply.ok()));
    }

    void snapshots(Dice dice, List<Long> loadIds) {
        SortedMap<LocalDate, Integer> days = model.journal().snapshots();
        Stream<Map<String, String>> expected = days.entrySet().stream()
                .map(day -> Grid.row("date", day.getKey(), "load", loadIds.get(day.getValue())));
        Stream<Map<String, String>> actual = remote.all("/snapshots").stream()
                .map(day -> Grid.row("date", day.required("date").asString(), "load", day.required("loadId")));
        new Grid(expected.toList()).mustMatch(new Grid(actual.toList()), "The snapshots");

        LocalDate day = days.isEmpty() || dice.percent(15)
                ? Dice.FIRST_DAY.plusDays(dice.below(Dice.DAYS))
                : dice.oneOf(List.copyOf(days.keySet()));
        String path = "/snapshots/" + day;
        if (days.containsKey(day)) {
            display.compare(path, model.table().livingAt(calendar().closeOf(day)), remote.all(path));
        } else {
            remote.get(path).refused(ErrorCode.NOT_FOUND);
        }
    }

    void merges(String path, List<Groups.Listed> merges, List<Long> loadIds, Dice dice) {
        Stream<Map<String, String>> expected = merges.stream()
                .map(listed -> Grid.row(
                        "key", display.member(listed.merge().member()),
                        "into", display.member(listed.merge().into()),
                        "survivor", display.member(listed.survivor()),
                        "at", calendar().show(listed.merge().at()),
                        "load", loadIds.get(listed.merge().arrival())));
        Stream<Map<String, String>> actual = remote.inPagesOf(dice.percent(25) ? 2 : 1000, path).stream()
                .map(item -> Grid.row(
                        "key", Display.member(item.required("key")),
                        "into", Display.member(item.required("into")),
                        "survivor", Display.member(item.required("survivor")),
                        "at", display.time(item.required("at")),
                        "load", item.required("loadId")));
        new Grid(expected.toList()).mustMatch(new Grid(actual.toList()), path);
    }

    void diff(Dice dice) {
        List<String> times = Stream.of(dice.anyTime(), dice.anyTime())
                .sorted(Comparator.comparing(calendar()::ofQuery))
                .toList();
        Table table = model.table();
        Table from = table.with(table.livingAt(calendar().ofPeriodStart(times.get(0))));
        Table to = table.with(table.livingAt(calendar().ofQuery(times.get(1))));
        List<Map<String, String>> expected = new ArrayList<>();
        for (int member = 0; member < Scenario.MEMBERS; member++) {
            List<Version> before = from.of(member);
            List<Version> after = to.of(member);
            List<String> columns =
                    before.isEmpty() || after.isEmpty() ? List.of() : differing(before.get(0), after.get(0));
            if (before.size() != after.size() || !columns.isEmpty()) {
                String change = before.isEmpty() ? "new" : after.isEmpty() ? "deleted" : "updated";
                expected.add(difference(display.member(member), change, columns, keyOf(before), keyOf(after)));
            }
        }
        String path = "/diff?from=" + times.get(0) + "&to=" + times.get(1);
        List<Map<String, String>> actual = remote.inPagesOf(dice.percent(25) ? 2 : 1000, path).stream()
                .map(Reads::difference)
                .toList();
        new Grid(expected).mustMatch(new Grid(actual), path);
    }

    private List<String> differing(Version before, Version after) {
        return model.definition().columns().stream()
                .filter(column -> !before.attributes()
                        .get(column.field())
                        .equals(after.attributes().get(column.field())))
                .map(Column::name)
                .sorted()
                .toList();
    }

    private String keyOf(List<Version> atMostOne) {
        return display.key(atMostOne.isEmpty() ? 0 : atMostOne.get(0).key());
    }

    private static Map<String, String> difference(JsonNode item) {
        String change = item.required("change").asString();
        List<String> columns = change.equals("updated")
                ? item.required("columns")
                        .valueStream()
                        .map(JsonNode::asString)
                        .sorted()
                        .toList()
                : List.of();
        return difference(
                Display.member(item.required("key")),
                change,
                columns,
                item.required("before").path("surrogateKey").asString(Values.NULL),
                item.required("after").path("surrogateKey").asString(Values.NULL));
    }

    private static Map<String, String> difference(
            String member, String change, List<String> columns, String keyBefore, String keyAfter) {
        return Grid.row("member", member, "change", change, "columns", columns, "before", keyBefore, "after", keyAfter);
    }

    private static Grid sorted(Stream<Map<String, String>> rows) {
        return new Grid(rows.sorted(Comparator.comparing(Object::toString)).toList());
    }

    private Calendar calendar() {
        return model.definition().calendar();
    }
}
