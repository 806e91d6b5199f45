package dev.hindsight.random.play;

import dev.hindsight.random.scenario.Column;
import dev.hindsight.random.scenario.Definition;
import dev.hindsight.random.scenario.Feed;
import dev.hindsight.random.scenario.Reference;
import dev.hindsight.testing.Api;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A definition as the API spells it. */
record Declaration(Definition definition, Remote remote) {

    String json() {
        Definition.Settings settings = definition.settings();
        ObjectNode json = Api.JSON.createObjectNode();
        ArrayNode columns = json.putArray("columns");
        declareKey(json.putArray("key"), columns);
        definition.columns().forEach(column -> declare(column, columns.addObject()));
        definition
                .references()
                .forEach(reference ->
                        declare(reference, json.withArrayProperty("references").addObject()));
        if (!definition.feeds().equals(List.of(Feed.MAIN))) {
            ArrayNode feeds = json.putArray("feeds");
            definition.feeds().forEach(feed -> declare(feed, feeds.addObject()));
        }
        json.put("grain", definition.calendar().grain().name().toLowerCase(Locale.ROOT))
                .put("timeZone", definition.calendar().zone().getId())
                .put("scdType", settings.scdType())
                .put("onDelete", settings.onDelete())
                .put("endOfTime", Objects.toString(settings.endOfTime(), null))
                .put("validTo", settings.validTo());
        declare(settings.guards(), json);
        if (settings.firstVersionFrom() != null) {
            json.put("firstVersionFrom", settings.firstVersionFrom().toString());
        }
        if (definition.layout().ignored() != Definition.IgnoredField.ABSENT) {
            json.putArray("ignoredColumns").add(Records.IGNORED);
        }
        if (definition.layout().ownMarkers()) {
            json.put("effectiveColumn", "changed_at").put("deletedColumn", "op");
            json.putArray("deletedValues").add("D");
            json.putArray("skippedValues").add("B");
            json.putArray("sequenceColumn").add("log_file").add("log_offset");
        }
        return json.toString();
    }

    private void declareKey(ArrayNode key, ArrayNode columns) {
        Definition.KeyShape shape = definition.layout().key();
        if (shape.hasRegion()) {
            key.add("region");
            ObjectNode region = columns.addObject().put("name", "region");
            if (shape == Definition.KeyShape.WITH_NULLABLE_PART) {
                region.put("nullable", true);
            } else if (shape == Definition.KeyShape.WITH_LOWER_CASE_PART) {
                region.put("letterCase", "lower");
            }
        }
        key.add("id");
        columns.addObject().put("name", "id").put("type", "integer");
    }

    private void declare(Reference reference, ObjectNode json) {
        json.put("name", reference.label()).put("dimension", remote.nameOf(reference.dimension()));
        definition
                .columnsOf(reference)
                .forEach(column -> json.withArrayProperty("columns").add(column.name()));
    }

    private void declare(Column column, ObjectNode json) {
        json.put("name", column.name()).put("type", column.domain().type());
        Column.From from = column.from();
        if (from != null) {
            json.put("from", from.reference().label() + "." + from.sourceName());
        }
        if (column.tracking().scdType() != null && definition.settings().scdType() != 4) {
            json.put("scdType", column.tracking().scdType());
        }
        if (column.tracking().backfill()) {
            json.put("backfill", true);
        }
        putIfGiven(json, "letterCase", column.letterCase());
        putIfGiven(json, "renamedFrom", column.renamedFrom());
        definition
                .listedFeeds(column)
                .forEach(feed -> json.withArrayProperty("feeds").add(feed.name()));
    }

    private static void declare(Feed feed, ObjectNode json) {
        json.put("name", feed.name());
        if (feed.enriches()) {
            json.put("enriches", true);
        }
        putIfGiven(json, "until", feed.until());
        putIfGiven(json, "renamedFrom", feed.renamedFrom());
        if (feed.guards() != null) {
            declare(feed.guards(), json);
        }
    }

    private static void declare(Definition.Guards guards, ObjectNode json) {
        json.put("repeatedSnapshot", guards.repeatedSnapshot())
                .put("maxDeletePercent", guards.maxDeletePercent())
                .put("maxUpdatePercent", guards.maxUpdatePercent());
    }

    private static void putIfGiven(ObjectNode json, String name, @Nullable Object value) {
        if (value != null) {
            json.put(name, value.toString());
        }
    }
}
