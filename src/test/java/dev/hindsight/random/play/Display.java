package dev.hindsight.random.play;

import dev.hindsight.random.model.Model;
import dev.hindsight.random.model.Version;
import dev.hindsight.random.scenario.Calendar;
import dev.hindsight.random.scenario.Column;
import dev.hindsight.random.scenario.Definition;
import dev.hindsight.random.scenario.Values;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** Puts the model's versions and the service's into one form, and pairs the model's keys with the service's. */
final class Display {
    private final Model model;

    Display(Model model) {
        this.model = model;
    }

    void learnNewKeys(List<Version> expected, List<JsonNode> actual) {
        for (int i = 0; i < Math.min(expected.size(), actual.size()); i++) {
            model.keys()
                    .learn(
                            expected.get(i).key(),
                            actual.get(i).required("surrogateKey").longValue());
        }
    }

    String key(int modelKey) {
        return modelKey == 0
                ? Values.NULL
                : model.keys().number(modelKey).map(String::valueOf).orElse("a new key");
    }

    String keyOrUnknown(Optional<Version> version) {
        return version.map(found -> key(found.key())).orElse("-1");
    }

    String member(int member) {
        return member(new Requests(model.definition()).key(member));
    }

    static String member(JsonNode key) {
        return key.valueStream().map(JsonNode::toString).collect(Collectors.joining(" "));
    }

    void compare(String what, List<Version> expected, List<JsonNode> actual) {
        expected(expected).mustMatch(actual(actual), what);
    }

    Grid expected(List<Version> versions) {
        return new Grid(versions.stream().map(this::row).toList());
    }

    Grid actual(List<JsonNode> versions) {
        return new Grid(versions.stream().map(this::row).toList());
    }

    private Map<String, String> row(Version version) {
        Definition definition = model.definition();
        Map<String, String> row =
                Grid.row("key", key(version.key()), "member", member(version.member()), "version", version.number());
        for (Column column : definition.columns()) {
            int type = definition.scdType(column);
            row.put(column.name(), version.attributes().get(column.field()));
            if (type == 3 || type == 6) {
                row.put("previous_" + column.name(), version.previous().get(column.field()));
            }
            if (type == 6) {
                row.put("current_" + column.name(), version.current().get(column.field()));
            }
        }
        Instant deletedAt = version.deletedAt();
        row.put("validFrom", definition.calendar().show(version.start()));
        row.put("validTo", validTo(version.end()));
        row.put(
                "deletedAt",
                deletedAt == null ? Values.NULL : definition.calendar().show(deletedAt));
        row.put("flags", flags(version.isValidAt(Instant.now()), deletedAt != null, version.inferred()));
        return row;
    }

    private String validTo(Instant end) {
        Calendar calendar = model.definition().calendar();
        Definition.Settings settings = model.definition().settings();
        if (end.equals(Calendar.FOREVER)) {
            LocalDate endOfTime = settings.endOfTime();
            return endOfTime == null ? Values.NULL : calendar.show(calendar.ofSetting(endOfTime));
        }
        return calendar.show(settings.validTo().equals("inclusive") ? calendar.oneGrainBefore(end) : end);
    }

    private Map<String, String> row(JsonNode version) {
        Map<String, String> row = Grid.row(
                "key", version.required("surrogateKey"),
                "member", member(version.required("key")),
                "version", version.required("version"));
        putValues(row, "", version.required("attributes"));
        putValues(row, "previous_", version.required("previous"));
        putValues(row, "current_", version.required("current"));
        for (String name : List.of("validFrom", "validTo", "deletedAt")) {
            row.put(name, time(version.required(name)));
        }
        row.put(
                "flags",
                flags(
                        version.required("isCurrent").booleanValue(),
                        version.required("isDeleted").booleanValue(),
                        version.required("isInferred").booleanValue()));
        return row;
    }

    String time(JsonNode time) {
        return Values.meaning(time, model.definition().calendar().grain() == Calendar.Grain.DAY ? "date" : "timestamp");
    }

    private void putValues(Map<String, String> row, String prefix, JsonNode values) {
        for (Map.Entry<String, JsonNode> value : values.properties()) {
            String type = model.definition().columns().stream()
                    .filter(column -> column.name().equals(value.getKey()))
                    .map(column -> column.domain().type())
                    .findAny()
                    .orElse("json");
            row.put(prefix + value.getKey(), Values.meaning(value.getValue(), type));
        }
    }

    private static String flags(boolean current, boolean deleted, boolean inferred) {
        return ((current ? "current " : "") + (deleted ? "deleted " : "") + (inferred ? "inferred" : "")).strip();
    }
}
