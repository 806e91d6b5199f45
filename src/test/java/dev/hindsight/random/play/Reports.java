package dev.hindsight.random.play;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.random.model.Counts;
import dev.hindsight.random.model.Load;
import dev.hindsight.random.model.Load.Said;
import dev.hindsight.random.model.Model;
import dev.hindsight.random.model.Reading;
import dev.hindsight.random.model.Timeline;
import dev.hindsight.random.model.Version;
import dev.hindsight.random.scenario.Batch;
import dev.hindsight.random.scenario.Scenario;
import dev.hindsight.random.scenario.Values;
import dev.hindsight.testing.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Checks what the service answers to a load or a revert. */
record Reports(Model model, Display display) {

    /** The rules do not rank the reasons to refuse a batch, so any of those that apply will do. */
    void refusal(Reply reply, Set<String> codes) {
        assertThat(reply.json().path("code").asString())
                .as("the refusal in %s", reply.text())
                .isIn(codes);
    }

    void load(JsonNode report, Reading reading, Batch batch, Counts counts) {
        assertThat(report.required("status").asString())
                .as("status")
                .isEqualTo(model.journal().status(model.journal().statuses().size() - 1));
        assertThat(report.required("rows").intValue())
                .as("rows")
                .isEqualTo(batch.rows().size());
        assertThat(report.required("suppressed").intValue()).as("suppressed").isEqualTo(reading.suppressed());
        assertThat(report.required("feed").asString())
                .as("feed")
                .isEqualTo(model.definition().feed(batch.feed()).name());
        assertThat(report.required("rejected").intValue())
                .as("rejected")
                .isEqualTo(reading.rejected().size());
        if (!reading.load().keys().isEmpty()) {
            assertThat(numbers(report, "keys")).as("imported keys").isEqualTo(keyCounts(reading.load()));
        }
        assertThat(numbers(report, "members"))
                .as("member counts")
                .isEqualTo(counts.members(reading.load().members()));
        assertThat(numbers(report, "versions")).as("version counts").isEqualTo(counts.versions());
        assertThat(report.has("unmatched"))
                .as("has unmatched")
                .isEqualTo(model.definition().feed(batch.feed()).enriches());
        if (report.has("unmatched")) {
            assertThat(report.required("unmatched").longValue())
                    .as("unmatched")
                    .isEqualTo(Stream.concat(
                                    reading.load().members().stream(), reading.load().rejectedMembers().stream())
                            .distinct()
                            .filter(member -> !counts.before().firstEntries().containsKey(member))
                            .count());
        }
    }

    void rejects(Remote remote, JsonNode report, Set<Integer> rejected) {
        if (!rejected.isEmpty()) {
            assertThat(remote.all("/loads/" + report.required("id") + "/rejects"))
                    .as("the rejected rows")
                    .map(row -> row.required("row").intValue())
                    .containsExactlyElementsOf(rejected);
        }
    }

    void fullLoad(JsonNode report, Load load, Optional<Long> supersedes) {
        assertThat(report.path("deletesHeld").asBoolean(false))
                .as("deletesHeld")
                .isEqualTo(load.holdsDeletes());
        assertThat(report.required("supersedes"))
                .as("supersedes")
                .hasToString(supersedes.map(String::valueOf).orElse("null"));
        assertThat(numbers(report, "sincePrevious")).as("sincePrevious").isEqualTo(sincePrevious(load));
    }

    private Map<String, Integer> sincePrevious(Load load) {

        Optional<Load> previous = model.journal().snapshotBefore(load);
        List<Load> others = new ArrayList<>(model.journal().active());
        others.remove(load);
        Map<String, Integer> counts = Counts.zeros("new", "updated", "deleted", "unchanged");
        for (int member = 0; member < Scenario.MEMBERS; member++) {
            Optional<Said> before =
                    previous.isEmpty() ? Optional.empty() : previous.get().listing(member);
            Optional<Said> after = load.listing(member);
            boolean lived = before.isPresent();
            boolean same = before.map(row -> row.movedTo(load.at())).equals(after);
            if (previous.isEmpty() || !previous.get().speaksOf(member)) {
                Optional<Values> state = Timeline.observedBefore(load, member, others, model.definition());
                lived = state.isPresent();
                same = state.flatMap(was -> after.map(row -> was.overlaidWith(row.values())))
                        .equals(state);
            }
            if (after.isPresent()) {
                counts.merge(!lived ? "new" : same ? "unchanged" : "updated", 1, Integer::sum);
            } else if (lived && load.speaksOf(member)) {
                counts.merge("deleted", 1, Integer::sum);
            }
        }
        return counts;
    }

    private Map<String, Integer> keyCounts(Load load) {
        Map<String, Integer> counts = Counts.zeros("kept", "retired");
        for (Load.ImportedKey key : load.keys()) {
            boolean kept = model.keys()
                    .withNumber(key.number())
                    .flatMap(model.table()::withKey)
                    .isPresent();
            counts.merge(kept ? "kept" : "retired", 1, Integer::sum);
        }
        return counts;
    }

    /** A revert has no batch, so the rules do not say which unchanged members it counts. */
    void revert(JsonNode report, Counts counts) {
        Map<String, Integer> members = numbers(report, "members");
        members.put("unchanged", 0);
        assertThat(report.required("status").asString()).as("status").isEqualTo("reverted");
        assertThat(members).as("member counts").isEqualTo(counts.members(Set.of()));
        assertThat(numbers(report, "versions")).as("version counts").isEqualTo(counts.versions());
    }

    void preview(JsonNode preview, JsonNode report, Counts counts, Set<Integer> newKeys) {
        assertThat(preview.required("status").asString()).as("status").isEqualTo("dry-run");
        for (String field : List.of(
                "rows", "suppressed", "rejected", "members", "versions", "keys", "sincePrevious", "followers")) {
            assertThat(preview.path(field))
                    .as("the dry run's %s", field)
                    .hasToString(report.path(field).toString());
        }
        Map<String, JsonNode> sample = new TreeMap<>();
        preview.required("sample").forEach(item -> sample.put(Display.member(item.required("key")), item));
        assertThat(sample.keySet())
                .as("the members in the dry run's sample")
                .containsExactlyInAnyOrderElementsOf(
                        counts.changedMembers().stream().map(display::member).toList());
        for (int member : counts.changedMembers()) {
            JsonNode item = Objects.requireNonNull(sample.get(display.member(member)));
            List<Version> after = counts.after().of(member).stream()
                    .map(version -> newKeys.contains(version.key()) ? version.withKey(0) : version)
                    .toList();
            assertThat(item.required("change").asString()).as("change").isEqualTo(counts.change(member));
            display.compare("The dry run's sample, before", counts.before().of(member), list(item, "before"));
            display.compare("The dry run's sample, after", after, list(item, "after"));
        }
    }

    private static List<JsonNode> list(JsonNode item, String field) {
        return List.copyOf(item.required(field).values());
    }

    static Map<String, Integer> numbers(JsonNode report, String field) {
        Map<String, Integer> numbers = new TreeMap<>();
        report.required(field).forEachEntry((name, count) -> numbers.put(name, count.intValue()));
        return numbers;
    }
}
