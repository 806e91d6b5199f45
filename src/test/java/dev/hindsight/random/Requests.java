package dev.hindsight.random;

import de.siegmar.fastcsv.writer.CsvWriter;
import dev.hindsight.random.Batch.Row;
import dev.hindsight.testing.Api;
import java.io.StringWriter;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A scenario's parts as the API spells them. */
record Requests(Definition definition) {

    /** Ids sort differently as numbers and as text, and in a composite key they repeat in each region. */
    ObjectNode key(int member) {
        ObjectNode key = Api.JSON.createObjectNode();
        if (!definition.layout().compositeKey()) {
            return key.put("id", member * 7 - 5);
        }
        return key.put("region", member < 2 ? "a" : "a,ü/b").put("id", (member < 2 ? member : member - 2) * 7 + 3);
    }

    String path(int member) {
        return key(member)
                .valueStream()
                .map(value -> Api.encode(value.asString()))
                .collect(Collectors.joining(",", "/members/", ""));
    }

    String declaration() {
        Definition.Settings settings = definition.settings();
        ObjectNode json = Api.JSON.createObjectNode();
        ArrayNode key = json.putArray("key");
        ArrayNode columns = json.putArray("columns");
        key(0).properties().forEach(part -> {
            key.add(part.getKey());
            columns.addObject()
                    .put("name", part.getKey())
                    .put("type", part.getValue().isNumber() ? "integer" : "text");
        });
        definition.columns().forEach(column -> declare(column, columns.addObject()));
        json.put("grain", lowerCase(definition.calendar().grain()))
                .put("timeZone", definition.calendar().zone().getId())
                .put("scdType", settings.scdType())
                .put("onDelete", settings.onDelete())
                .put("endOfTime", Objects.toString(settings.endOfTime(), null))
                .put("validTo", settings.validTo())
                .put("repeatedSnapshot", settings.repeatedSnapshot())
                .put("maxDeletePercent", settings.maxDeletePercent());
        if (settings.firstVersionFrom() != null) {
            json.put("firstVersionFrom", settings.firstVersionFrom().toString());
        }
        if (definition.layout().ownMarkers()) {
            json.put("effectiveColumn", "changed_at").put("deletedColumn", "op");
            json.putArray("deletedValues").add("D");
        }
        return json.toString();
    }

    private void declare(Column column, ObjectNode json) {
        json.put("name", column.name()).put("type", column.domain().type());
        if (column.scdType() != null && definition.settings().scdType() != 4) {
            json.put("scdType", column.scdType());
        }
        if (column.backfill()) {
            json.put("backfill", true);
        }
        if (column.renamedFrom() != null) {
            json.put("renamedFrom", column.renamedFrom());
        }
    }

    String path(Batch batch) {
        StringJoiner path = new StringJoiner("&", "/loads?", "")
                .add("mode=" + lowerCase(batch.mode()))
                .add("effectiveAt=" + batch.effectiveAt());
        if (batch.options().duplicates() != null) {
            path.add("duplicates=" + batch.options().duplicates());
        }
        if (batch.options().missing() != null) {
            path.add("missing=" + batch.options().missing());
        }
        if (batch.options().allowMassDelete()) {
            path.add("allowMassDelete=true");
        }
        return path.toString();
    }

    String mediaType(Batch batch) {
        return batch.options().format() == Batch.Format.CSV ? "text/csv" : "application/json";
    }

    String body(Batch batch) {
        List<ObjectNode> rows = batch.rows().stream().map(this::json).toList();
        return batch.options().format() == Batch.Format.CSV
                ? csv(rows)
                : rows.stream().map(JsonNode::toString).collect(Collectors.joining(",\n ", "[", "]"));
    }

    String facts(List<Step.Fact> facts) {
        return facts.stream()
                .map(fact -> key(fact.member()).put("_as_of", fact.at()))
                .toList()
                .toString();
    }

    private ObjectNode json(Row row) {
        ObjectNode json = key(row.member());
        for (Column column : definition.columns()) {
            Integer pick = row.picks().get(column.field());
            if (pick != null) {
                json.set(column.name(), Api.json(column.domain().literal(pick)));
            }
        }
        if (row.at() != null) {
            json.put(definition.layout().ownMarkers() ? "changed_at" : "_effective_at", row.at());
        }
        if (row.validTo() != null) {
            json.put("_valid_to", row.validTo());
        }
        if (definition.layout().ownMarkers()) {
            json.put("op", row.deleted() ? "d" : "U");
        } else if (row.deleted()) {
            json.put("_deleted", true);
        }
        return json;
    }

    private String csv(List<ObjectNode> rows) {
        Set<String> header = new LinkedHashSet<>(key(0).propertyNames());
        rows.forEach(row -> header.addAll(row.propertyNames()));
        StringWriter text = new StringWriter();
        CsvWriter csv = CsvWriter.builder().autoFlush(true).build(text).writeRecord(header);
        for (ObjectNode row : rows) {
            csv.writeRecord(header.stream().map(name -> cell(row.path(name))).toList());
        }
        return text.toString();
    }

    private static String cell(JsonNode value) {
        if (value.isNull() || value.isMissingNode()) {
            return "";
        }
        return value.isString() ? value.stringValue() : value.toString();
    }

    private static String lowerCase(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
