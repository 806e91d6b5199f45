package dev.hindsight.random.play;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.random.model.Counts;
import dev.hindsight.random.model.Horizon;
import dev.hindsight.random.model.Model;
import dev.hindsight.random.model.Version;
import dev.hindsight.random.scenario.Calendar;
import dev.hindsight.random.scenario.Scenario;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/** Checks what a dimension shows once its star has a horizon: against the step before, and against the model from the horizon on. */
final class Remaining {

    private final Model model;
    private final Remote remote;
    private final Horizon horizon;
    private final Display display;

    /** The versions after the step before, by surrogate key. */
    private Map<Long, JsonNode> last;

    private long lastRevision;

    Remaining(Model model, Remote remote, Horizon horizon) {
        this.model = model;
        this.remote = remote;
        this.horizon = horizon;
        display = new Display(model);
        last = versions();
        lastRevision = revision();
    }

    /** Every version that had not ended keeps its key, its dates and its attributes. */
    void expectOnlyEndedVersionsGone(JsonNode answer) {
        List<JsonNode> staying = last.values().stream()
                .filter(version -> end(version).isAfter(horizon.time()))
                .toList();
        Predicate<String> mayChange = name -> name.startsWith("previous_") || name.equals("version");
        display.actual(staying)
                .without(mayChange)
                .mustMatch(
                        display.actual(List.copyOf(versions().values())).without(mayChange),
                        "The versions after the horizon");
        assertThat(List.of(
                        answer.required("members").longValue(),
                        answer.required("versions").longValue()))
                .as("the members and versions removed")
                .containsExactly(
                        countMembers(last.values()) - countMembers(staying), (long) last.size() - staying.size());
    }

    void expectCounted(JsonNode report) {
        Map<Long, JsonNode> now = versions();
        Map<String, Integer> counts = Counts.zeros("added", "changed", "removed");
        last.keySet().stream()
                .filter(key -> !now.containsKey(key))
                .forEach(key -> counts.merge("removed", 1, Integer::sum));
        now.forEach((key, version) -> {
            JsonNode before = last.get(key);
            if (before == null || !display.actual(List.of(before)).equals(display.actual(List.of(version)))) {
                counts.merge(before == null ? "added" : "changed", 1, Integer::sum);
            }
        });
        assertThat(Reports.numbers(report, "versions")).as("version counts").isEqualTo(counts);
    }

    /** @param from the star's last horizon, before which a parent may have lost what it gave */
    void check(Instant from) {
        Map<Long, JsonNode> now = versions();
        JsonNode verdict = remote.verify();
        assertThat(verdict.required("consistent").booleanValue())
                .as("verify says %s", verdict)
                .isTrue();
        replayChanges(now);
        IntStream.range(0, Scenario.MEMBERS)
                .filter(horizon::isSureOf)
                .forEach(member -> compare(
                        member,
                        now.values().stream()
                                .filter(version ->
                                        Display.member(version.required("key")).equals(display.member(member)))
                                .toList(),
                        model.definition().followed().isEmpty() ? horizon.time() : from));
        last = now;
        lastRevision = revision();
    }

    private void replayChanges(Map<Long, JsonNode> now) {
        Map<Long, JsonNode> copy = new HashMap<>(last);
        for (JsonNode change : remote.all("/changes?sinceRevision=" + lastRevision)) {
            long key = change.required("surrogateKey").longValue();
            copy.compute(
                    key,
                    (any, old) ->
                            change.required("change").asString().equals("remove") ? null : change.required("row"));
        }
        assertThat(copy.keySet()).as("the keys in a copy after the change feed").isEqualTo(now.keySet());
    }

    /** Compares what is living at each time at which either side changes. */
    private void compare(int member, List<JsonNode> actual, Instant from) {
        List<Version> expected = model.table().of(member);
        Set<Instant> times = new TreeSet<>(List.of(from));
        expected.forEach(version -> times.addAll(List.of(version.start(), end(version))));
        actual.forEach(version -> times.addAll(List.of(start(version), end(version))));
        times.removeIf(time -> time.isBefore(from) || time.equals(Calendar.FOREVER));
        for (Instant time : times) {
            List<Version> living = expected.stream()
                    .filter(version ->
                            !version.start().isAfter(time) && end(version).isAfter(time))
                    .toList();
            Predicate<String> unsure = name -> List.of("key", "version", "validFrom")
                            .contains(name)
                    || name.startsWith("previous_")
                    || (!model.definition().followed().isEmpty()
                            && List.of("validTo", "deletedAt", "flags").contains(name))
                    || model.definition().followed().stream()
                            .anyMatch(column -> name.equals("current_" + column.name())
                                    || (name.equals(column.name())
                                            && living.stream()
                                                    .anyMatch(version -> !horizon.isSureOf(version, column, time))));
            display.expected(living)
                    .without(unsure)
                    .mustMatch(
                            display.actual(actual.stream()
                                            .filter(version -> !start(version).isAfter(time)
                                                    && end(version).isAfter(time))
                                            .toList())
                                    .without(unsure),
                            remote.name() + " at " + time);
        }
    }

    private static Instant end(Version version) {
        return Objects.requireNonNullElse(version.deletedAt(), version.end());
    }

    private Instant start(JsonNode version) {
        return time(version.required("validFrom"));
    }

    /** When a version stopped living. */
    private Instant end(JsonNode version) {
        if (!version.required("deletedAt").isNull()) {
            return time(version.required("deletedAt"));
        }
        JsonNode validTo = version.required("validTo");
        if (validTo.isNull() || time(validTo).isAfter(Instant.parse("2079-01-01T00:00:00Z"))) {
            return Calendar.FOREVER;
        }
        return model.definition().settings().validTo().equals("inclusive")
                ? model.definition().calendar().lastOf(time(validTo)).plus(1, ChronoUnit.MICROS)
                : time(validTo);
    }

    private Instant time(JsonNode time) {
        return model.definition().calendar().startOf(display.time(time));
    }

    private static long countMembers(Collection<JsonNode> versions) {
        return versions.stream()
                .map(version -> version.required("key"))
                .distinct()
                .count();
    }

    private Map<Long, JsonNode> versions() {
        Map<Long, JsonNode> versions = new LinkedHashMap<>();
        remote.all("/versions")
                .forEach(
                        version -> versions.put(version.required("surrogateKey").longValue(), version));
        return versions;
    }

    private long revision() {
        return remote.get("").ok().required("revision").longValue();
    }
}
