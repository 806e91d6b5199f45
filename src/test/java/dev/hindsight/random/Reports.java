package dev.hindsight.random;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.testing.Reply;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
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
        assertThat(numbers(report, "members"))
                .as("member counts")
                .isEqualTo(counts.members(reading.load().members()));
        assertThat(numbers(report, "versions")).as("version counts").isEqualTo(counts.versions());
    }

    /** A revert has no batch, so the rules do not say which unchanged members it counts. */
    void revert(JsonNode report, Counts counts) {
        Map<String, Integer> members = numbers(report, "members");
        members.put("unchanged", 0);
        assertThat(report.required("status").asString()).as("status").isEqualTo("reverted");
        assertThat(members).as("member counts").isEqualTo(counts.members(Set.of()));
        assertThat(numbers(report, "versions")).as("version counts").isEqualTo(counts.versions());
    }

    void preview(JsonNode preview, JsonNode report, Counts counts, int keysIssuedBefore) {
        assertThat(preview.required("status").asString()).as("status").isEqualTo("dry-run");
        for (String field : List.of("rows", "suppressed", "members", "versions")) {
            assertThat(preview.required(field))
                    .as("the dry run's %s", field)
                    .hasToString(report.required(field).toString());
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
                    .map(version -> version.key() > keysIssuedBefore ? version.withKey(0) : version)
                    .toList();
            assertThat(item.required("change").asString()).as("change").isEqualTo(counts.change(member));
            display.compare("The dry run's sample, before", counts.before().of(member), list(item, "before"));
            display.compare("The dry run's sample, after", after, list(item, "after"));
        }
    }

    private static List<JsonNode> list(JsonNode item, String field) {
        return List.copyOf(item.required(field).values());
    }

    private static Map<String, Integer> numbers(JsonNode report, String field) {
        Map<String, Integer> numbers = new TreeMap<>();
        report.required(field).forEachEntry((name, count) -> numbers.put(name, count.intValue()));
        return numbers;
    }
}
