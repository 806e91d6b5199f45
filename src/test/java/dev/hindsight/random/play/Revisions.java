package dev.hindsight.random.play;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.random.draw.Dice;
import dev.hindsight.random.model.Groups;
import dev.hindsight.random.model.Model;
import dev.hindsight.random.model.Version;
import dev.hindsight.random.scenario.Calendar;
import dev.hindsight.random.scenario.Column;
import dev.hindsight.random.scenario.Definition;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Checks each revision's versions as it appears, and later that it still gives them and leads to the latest. */
final class Revisions {

    /** A revision, the model's table for it, and what the service gave then, by surrogate key. */
    private record Seen(long number, int table, Definition definition, Map<Long, JsonNode> rows, JsonNode origins) {}

    private final Model model;
    private final Remote remote;
    private final Display display;
    private final List<Seen> seen = new ArrayList<>();
    private final Map<Long, JsonNode> addedAt = new HashMap<>();
    private Seen latest;

    /** How many revisions had been seen at the last erasure, which changes the origins of those. */
    private int lastErasure;

    Revisions(Model model, Remote remote, Display display) {
        this.model = model;
        this.remote = remote;
        this.display = display;
        latest = new Seen(0, 0, model.definition(), Map.of(), origins(""));
    }

    void noteErasure() {
        lastErasure = seen.size();
    }

    /** A key that comes back by an import is stored for the first time again. */
    void noteErasureOf(int member) {
        noteErasure();
        model.tables().stream()
                .flatMap(table -> table.of(member).stream())
                .forEach(version ->
                        addedAt.remove(model.keys().number(version.key()).orElseThrow()));
    }

    long expectNew() {
        return expect(Set.of(1L));
    }

    long expectSame() {
        return expect(Set.of(0L));
    }

    /** For a step that need not add a revision when it changes no version. */
    void expectNewIfChanged() {
        boolean same = versionsOf(latest).equals(model.table().versions());
        expect(same ? Set.of(0L, 1L) : Set.of(1L));
    }

    private long expect(Set<Long> increments) {
        JsonNode page = remote.get("/versions?limit=1000").ok();
        List<JsonNode> versions = page.required("next").isNull()
                ? List.copyOf(page.required("items").values())
                : remote.all("/versions");
        display.learnNewKeys(model.table().versions(), versions);
        display.compare("The versions", model.table().versions(), versions);

        long number = page.required("revision").longValue();
        Seen now = new Seen(
                number,
                model.tables().size() - 1,
                model.definition(),
                byKey(versions),
                number == latest.number() ? latest.origins() : origins(""));
        assertThat(now.number() - latest.number()).as("revisions added").isIn(increments);
        now.rows().forEach(this::checkTimestamps);
        latest = now;
        seen.add(now);
        return now.number();
    }

    private void checkTimestamps(long key, JsonNode row) {
        JsonNode firstStored = addedAt.putIfAbsent(key, row.required("addedAt"));
        JsonNode before = latest.rows().get(key);
        if (firstStored == null) {
            assertThat(row.required("updatedAt"))
                    .as("updatedAt of new key %d", key)
                    .hasToString("null");
            return;
        }
        assertThat(row.required("addedAt")).as("addedAt of key %d", key).hasToString(firstStored.toString());
        if (before != null && latest.definition().equals(model.definition())) {
            boolean changed = !display.actual(List.of(before)).equals(display.actual(List.of(row)));
            assertThat(!row.required("updatedAt").equals(before.required("updatedAt")))
                    .as("whether updatedAt moved from%n%s to%n%s", before, row)
                    .isEqualTo(changed);
        }
    }

    void readOld(Dice dice) {
        Seen then = dice.oneOf(seen);
        List<JsonNode> versions = remote.inPagesOf(pageSize(dice), "/versions?revision=" + then.number());
        // An old row has previous and current only for a column that has had them ever since.
        Predicate<String> ofAnotherType = name -> model.definition().columns().stream()
                .filter(column -> seen.subList(seen.indexOf(then), seen.size()).stream()
                        .anyMatch(since -> typeIn(since.definition(), column)
                                != model.definition().scdType(column)))
                .anyMatch(column -> name.endsWith("_" + column.name()));
        // Which old rows lose a value that an erased parent shared with another depends on how they are stored.
        Predicate<String> unspecified = ofAnotherType.or(name -> seen.indexOf(then) < lastErasure
                && model.definition().followed().stream().anyMatch(column -> name.endsWith(column.name())));
        display.expected(versionsOf(then))
                .without(unspecified)
                .mustMatch(display.actual(versions).without(unspecified), "Revision " + then.number());
        Map<Long, JsonNode> copy = byKey(versions);
        copy.forEach((key, row) -> assertThat(timestamps(row))
                .as("the timestamps of key %d at revision %d", key, then.number())
                .isEqualTo(timestamps(Objects.requireNonNull(then.rows().get(key)))));
        replayChanges(then, copy, pageSize(dice));
        replayRekeys(then, pageSize(dice));
        if (seen.indexOf(then) >= lastErasure && hasKeptItsColumns(then)) {
            assertThat(origins("&revision=" + then.number()))
                    .as("origins at revision %d", then.number())
                    .isEqualTo(then.origins());
        }
    }

    /** Hands over one of the revisions so far, with the merges that it is to list. */
    void withAny(Dice dice, BiConsumer<Long, List<Groups.Listed>> read) {
        Seen then = dice.oneOf(seen);
        read.accept(then.number(), model.mergesOf(then.table()));
    }

    void rekeys(Dice dice) {
        replayRekeys(dice.oneOf(seen), pageSize(dice));
    }

    private boolean hasKeptItsColumns(Seen then) {
        return seen.subList(seen.indexOf(then), seen.size()).stream()
                .allMatch(since -> shapes(since.definition()).containsAll(shapes(then.definition())));
    }

    private static List<String> shapes(Definition definition) {
        return definition.columns().stream()
                .map(column -> column.name() + " " + column.domain().type())
                .toList();
    }

    /** Of the first member, which every scenario has. */
    private JsonNode origins(String parameter) {
        return remote.get(new Requests(model.definition()).path(0) + "/origins?limit=1000" + parameter)
                .json()
                .path("items");
    }

    /** A fact at the start or end of any version, with the key that any revision since gave it, must end on today's key. */
    private void replayRekeys(Seen then, int pageSize) {
        List<JsonNode> rekeys = remote.inPagesOf(pageSize, "/rekeys?sinceRevision=" + then.number());
        List<Version> given = seen.subList(seen.indexOf(then), seen.size()).stream()
                .flatMap(revision -> versionsOf(revision).stream())
                .distinct()
                .toList();
        Calendar calendar = model.definition().calendar();
        for (Version old : given) {
            for (Instant time : given.stream()
                    .flatMap(version -> Stream.of(version.start(), version.end()))
                    .distinct()
                    .filter(old::isValidAt)
                    .toList()) {
                List<String> becomes = rekeys.stream()
                        .filter(rekey ->
                                rekey.required("surrogateKey").toString().equals(display.key(old.key()))
                                        && !time.isBefore(calendar.startOf(
                                                rekey.required("from").asString()))
                                        && (rekey.required("to").isNull()
                                                || time.isBefore(calendar.startOf(
                                                        rekey.required("to").asString()))))
                        .map(rekey -> rekey.required("becomes").toString())
                        .toList();
                int now = model.table()
                        .groups()
                        .find(old.member(), time)
                        .map(Version::key)
                        .orElse(0);
                assertThat(becomes)
                        .as(
                                "a fact of %s with key %s, by the rekeys since revision %d: %s",
                                time, display.key(old.key()), then.number(), rekeys)
                        .isEqualTo(now == old.key() ? List.of() : List.of(now == 0 ? "-1" : display.key(now)));
            }
        }
    }

    private void replayChanges(Seen then, Map<Long, JsonNode> copy, int pageSize) {
        Set<Long> mentioned = new HashSet<>();
        Set<Long> toRemove = new HashSet<>(then.rows().keySet());
        toRemove.removeAll(latest.rows().keySet());
        String feed = "the change feed since revision " + then.number();
        for (JsonNode change : remote.inPagesOf(pageSize, "/changes?sinceRevision=" + then.number())) {
            long key = change.required("surrogateKey").longValue();
            assertThat(mentioned.add(key)).as("%s has key %d once", feed, key).isTrue();
            if (change.required("change").asString().equals("remove")) {
                assertThat(toRemove.remove(key))
                        .as("%s rightly removes key %d", feed, key)
                        .isTrue();
                copy.remove(key);
            } else {
                JsonNode replaced = copy.put(key, change.required("row"));
                if (then.definition().equals(model.definition())) {
                    assertThat(change.required("row").equals(replaced))
                            .as("%s repeats an unchanged row, %s", feed, replaced)
                            .isFalse();
                }
            }
        }
        // A copy made back then also holds the members erased since, which the old revision no longer shows.
        assertThat(toRemove).as("the keys that %s fails to remove", feed).isEmpty();
        display.actual(List.copyOf(latest.rows().values()))
                .mustMatch(display.actual(List.copyOf(copy.values())), "A copy after " + feed);
        assertThat(copy).as("a copy after %s", feed).isEqualTo(latest.rows());
    }

    private List<Version> versionsOf(Seen revision) {
        return model.tables().get(revision.table()).versions();
    }

    private static int typeIn(Definition definition, Column today) {
        return definition.columns().stream()
                .filter(column -> column.field() == today.field())
                .mapToInt(definition::scdType)
                .findAny()
                .orElse(-1);
    }

    private static int pageSize(Dice dice) {
        return dice.percent(25) ? 3 : 1000;
    }

    private static String timestamps(JsonNode row) {
        return "added " + row.required("addedAt") + ", updated " + row.required("updatedAt");
    }

    private static Map<Long, JsonNode> byKey(List<JsonNode> versions) {
        Map<Long, JsonNode> rows = new TreeMap<>();
        versions.forEach(row -> rows.put(row.required("surrogateKey").longValue(), row));
        return rows;
    }
}
