package dev.hindsight.random;

import de.siegmar.fastcsv.writer.CsvWriter;
import dev.hindsight.random.Batch.Mode;
import dev.hindsight.random.Row.Flaw;
import dev.hindsight.testing.Api;
import java.io.StringWriter;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A scenario's parts as the API spells them. */
record Requests(Definition definition) {

    /** The connection through which a batch is pulled. Any database will do. */
    static final String CONNECTION = "random";

    /** Ids sort differently as numbers and as text, and in a composite key they repeat in each region. */
    ObjectNode key(int member) {
        ObjectNode key = Api.JSON.createObjectNode();
        Definition.KeyShape shape = definition.layout().key();
        if (shape == Definition.KeyShape.NUMBER) {
            return key.put("id", member * 7 - 5);
        }
        String firstRegion = shape == Definition.KeyShape.WITH_NULLABLE_PART ? null : "a";
        return key.put("region", member < 2 ? firstRegion : "a,ü/b")
                .put("id", (member < 2 ? member : member - 2) * 7 + 3);
    }

    /** Where letter case does not matter, every other variant is in capitals. */
    private ObjectNode spelledKey(int member, int variant) {
        ObjectNode key = key(member);
        return definition.layout().key() == Definition.KeyShape.WITH_LOWER_CASE_PART && variant % 2 == 0
                ? key.put("region", key.required("region").stringValue().toUpperCase(Locale.ROOT))
                : key;
    }

    String path(int member) {
        return spelledKey(member, member)
                .valueStream()
                .map(value -> Api.encode(cell(value)))
                .collect(Collectors.joining(",", "/members/", ""));
    }

    String path(Batch batch) {
        StringJoiner path = new StringJoiner("&", "/loads?", "")
                .add("mode=" + batch.mode().name().toLowerCase(Locale.ROOT))
                .add("effectiveAt=" + batch.effectiveAt());
        String feed = definition.feed(batch.feed()).name();
        if (!feed.equals(Feed.MAIN.name())) {
            path.add("feed=" + feed);
        }
        batch.parameters().forEach((name, value) -> path.add(name + "=" + value));
        if (batch.format() == Batch.Format.CSV) {
            new CsvStyle(batch).parameter().ifPresent(path::add);
        }
        return path.toString();
    }

    String mediaType(Batch batch) {
        return batch.format() == Batch.Format.CSV ? "text/csv" : "application/json";
    }

    String body(Batch batch) {
        List<ObjectNode> rows = IntStream.range(0, batch.rows().size())
                .mapToObj(index -> json(batch, index))
                .toList();
        return batch.format() == Batch.Format.CSV
                ? csv(rows, new CsvStyle(batch))
                : rows.stream().map(JsonNode::toString).collect(Collectors.joining(",\n ", "[", "]"));
    }

    /** A source whose query has the batch's rows. Each query differs by its number, so its first run reads them all. */
    String source(Batch batch, int number) {
        String time = definition.layout().ownMarkers() ? "changed_at" : "_effective_at";
        List<ObjectNode> rows = IntStream.range(0, batch.rows().size())
                .mapToObj(index -> json(batch, index))
                .toList();
        Set<String> fields = new TreeSet<>();
        rows.forEach(row -> fields.addAll(row.propertyNames()));
        String query = rows.stream()
                .map(row -> fields.stream()
                        .map(name -> "%s::%s as %s"
                                .formatted(
                                        row.hasNonNull(name) ? "'" + cell(row.get(name)) + "'" : "null",
                                        name.equals(time) ? "timestamptz" : "text",
                                        name))
                        .collect(Collectors.joining(", ", "select ", " where " + number + " >= 0")))
                .collect(Collectors.joining(" union all "));
        ObjectNode source =
                Api.JSON.createObjectNode().put("connection", CONNECTION).put("query", query);
        source.putObject("watermark").put("column", time);
        return source.toString();
    }

    String facts(List<Step.Fact> facts) {
        return facts.stream()
                .map(fact -> spelledKey(fact.member(), facts.indexOf(fact)).put("_as_of", fact.at()))
                .toList()
                .toString();
    }

    private ObjectNode json(Batch batch, int index) {
        Row row = batch.rows().get(index);
        boolean ownMarkers = definition.layout().ownMarkers();
        boolean imports = batch.mode() == Mode.IMPORT;
        ObjectNode json =
                spelledKey(row.member(), batch.mode() == Mode.FULL ? row.member() + index / Model.MEMBERS : index);
        if (!row.namesItsMember()) {
            json.put("id", row.flaw() == Flaw.BLANK_KEY ? null : "seven");
        }
        for (Column column : definition.columnsOf(definition.feed(batch.feed()))) {
            Integer pick = row.picks().get(column.field());
            if (pick != null) {
                json.set(column.name(), Api.json(column.domain().literal(pick)));
            }
        }
        String at = row.flaw() == Flaw.UNREADABLE_TIME ? "soon" : row.at();
        if (at != null) {
            json.put(imports ? "valid_from" : ownMarkers ? "changed_at" : "_effective_at", at);
        }
        if (row.validTo() != null) {
            json.put(imports ? "valid_to" : "_valid_to", row.validTo());
        }
        if (row.surrogateKey() != null) {
            json.put("surrogate_key", row.surrogateKey());
        }
        if (row.sequence() != null) {
            putSequence(json, row.sequence(), index);
        }
        if (ownMarkers) {
            json.put("op", row.flaw() == Flaw.BEFORE_IMAGE ? "b" : row.deleted() ? "d" : "U");
        } else if (row.deleted() || row.flaw() == Flaw.BLANK_KEY) {
            // Without this cell, a line of CSV with a blank key could be empty, and so no row.
            json.put("_deleted", row.deleted());
        }
        return json;
    }

    private void putSequence(ObjectNode json, Sequence sequence, int variant) {
        int position = sequence.commit();
        if (definition.layout().ownMarkers()) {
            json.put("log_file", position / 4).put("log_offset", position % 4 * 7);
        } else {
            json.put(
                    "_sequence",
                    List.of("%d", "0x%x", "0/%X").get(variant % 3).formatted(position)
                            + (sequence.change() == Sequence.NO_PART ? "" : ":" + sequence.change())
                            + (sequence.readAt() == Sequence.NO_PART ? "" : "@" + sequence.readAt()));
        }
    }

    private String csv(List<ObjectNode> rows, CsvStyle style) {
        Set<String> header = new TreeSet<>(style.headerOrder());
        header.addAll(key(0).propertyNames());
        rows.forEach(row -> header.addAll(row.propertyNames()));
        StringWriter text = new StringWriter();
        CsvWriter csv = CsvWriter.builder()
                .autoFlush(true)
                .lineDelimiter(style.lineEnd())
                .build(text)
                .writeRecord(header);
        for (ObjectNode row : rows) {
            csv.writeRecord(header.stream()
                    .map(name -> style.spell(cell(row.path(name))))
                    .toList());
        }
        return text.toString();
    }

    private static String cell(JsonNode value) {
        if (value.isNull() || value.isMissingNode()) {
            return "";
        }
        return value.isString() ? value.stringValue() : value.toString();
    }
}
