package dev.hindsight.random.play;

import de.siegmar.fastcsv.writer.CsvWriter;
import dev.hindsight.random.scenario.Batch;
import dev.hindsight.random.scenario.Batch.Mode;
import dev.hindsight.random.scenario.Column;
import dev.hindsight.random.scenario.Definition;
import dev.hindsight.random.scenario.Definition.IgnoredField;
import dev.hindsight.random.scenario.Row;
import dev.hindsight.random.scenario.Row.Flaw;
import dev.hindsight.random.scenario.Scenario;
import dev.hindsight.random.scenario.Sequence;
import dev.hindsight.testing.Api;
import dev.hindsight.testing.DuckDb;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The rows of one batch, as each format spells them. */
record Records(Definition definition, Batch batch) {

    /** The name of the field that a definition may ignore. It sorts among the others. */
    static final String IGNORED = "exported";

    /** The names that both PostgreSQL and DuckDB have for the types of columns. All else is sent as text. */
    private static final Map<String, String> SQL_TYPES = Map.of(
            "integer",
            "bigint",
            "decimal",
            "decimal(10, 2)",
            "boolean",
            "boolean",
            "date",
            "date",
            "timestamp",
            "timestamptz");

    String json() {
        return objects().stream().map(JsonNode::toString).collect(Collectors.joining(",\n ", "[", "]"));
    }

    String csv() {
        List<ObjectNode> objects = objects();
        Set<String> header = new TreeSet<>(batch.style().headerOrder());
        header.addAll(fields(objects));
        StringBuilder text = new StringBuilder(line(header));
        for (int index = 0; index < objects.size(); index++) {
            ObjectNode object = objects.get(index);
            if (quotesANeighbour(batch.rows().get(index))) {
                // The ids of neighbours are seven apart.
                ObjectNode neighbour =
                        object.deepCopy().put("id", object.path("id").asInt() + 7);
                object.put(IGNORED, "See" + batch.style().lineEnd() + line(header, neighbour) + "below");
            }
            text.append(line(header, object));
        }
        return text.toString();
    }

    /** Only rows that can be read do so. The service takes any other for a row whose stray quote has swallowed others. */
    private boolean quotesANeighbour(Row row) {
        return definition.layout().ignored() == IgnoredField.LINES_OF_TEXT
                && batch.mode() == Mode.FULL
                && row.flaw() == Flaw.NONE
                && row.member() % 3 == 0;
    }

    byte[] parquet() {
        return DuckDb.write(query());
    }

    /** A query that gives the rows in their order, in PostgreSQL and in DuckDB. */
    String query() {
        List<ObjectNode> objects = objects();
        Set<String> fields = fields(objects);
        String rows = (objects.isEmpty() ? Stream.of(Api.JSON.createObjectNode()) : objects.stream())
                .map(object -> fields.stream()
                        .map(name -> object.hasNonNull(name) ? "'" + cell(object.get(name)) + "'" : "null")
                        .collect(Collectors.joining(", ", "(", ")")))
                .collect(Collectors.joining(",\n "));
        return "select %s from (values\n %s\n) as batch (%s) limit %d"
                .formatted(
                        fields.stream()
                                .map(name -> "%s::%s as %1$s".formatted(name, sqlType(name)))
                                .collect(Collectors.joining(", ")),
                        rows,
                        String.join(", ", fields),
                        objects.size());
    }

    /** The field that gives a row a time of its own. */
    String timeField() {
        return batch.mode() == Mode.IMPORT
                ? "valid_from"
                : definition.layout().ownMarkers() ? "changed_at" : "_effective_at";
    }

    private String sqlType(String field) {
        if (field.equals(timeField()) && batch.format() == Batch.Format.WATERMARK) {
            return "timestamptz";
        }
        if (field.equals("id") && batch.rows().stream().noneMatch(row -> row.flaw() == Flaw.UNREADABLE_KEY)) {
            return "integer";
        }
        return definition.columns().stream()
                .filter(column -> column.name().equals(field))
                .map(column -> SQL_TYPES.getOrDefault(column.domain().type(), "text"))
                .findAny()
                .orElse("text");
    }

    private Set<String> fields(List<ObjectNode> objects) {
        Set<String> fields = new TreeSet<>(new Requests(definition).key(0).propertyNames());
        objects.forEach(object -> fields.addAll(object.propertyNames()));
        if (batch.format() == Batch.Format.WATERMARK) {
            fields.add(timeField());
        }
        if (batch.mode() == Mode.FULL && batch.style().steadyHeader()) {
            fields.add(timeField());
            fields.addAll(
                    definition.layout().ownMarkers()
                            ? List.of("op", "log_file", "log_offset")
                            : List.of("_deleted", "_sequence"));
        }
        return fields;
    }

    private List<ObjectNode> objects() {
        return IntStream.range(0, batch.rows().size()).mapToObj(this::object).toList();
    }

    private ObjectNode object(int index) {
        Row row = batch.rows().get(index);
        // A row of a full load is spelt alike wherever it stands, so that it repeats after a shuffle.
        int variant = batch.mode() == Mode.FULL ? row.member() + index / Scenario.MEMBERS : index;
        ObjectNode json = new Requests(definition).spelledKey(row.member(), variant);
        if (!row.namesItsMember()) {
            json.put("id", row.flaw() == Flaw.BLANK_KEY ? null : "seven");
        }
        for (Column column : definition.columnsOf(definition.feed(batch.feed()))) {
            Integer pick = row.picks().get(column.field());
            if (pick != null) {
                json.set(column.name(), Api.json(column.domain().literal(pick)));
            }
        }
        if (definition.layout().ignored() != IgnoredField.ABSENT) {
            json.put(
                    IGNORED, definition.layout().ignored() == IgnoredField.TIME_OF_EXPORT ? batch.effectiveAt() : null);
        }
        putControlFields(json, row, variant);
        return json;
    }

    private void putControlFields(ObjectNode json, Row row, int variant) {
        String at = row.flaw() == Flaw.UNREADABLE_TIME ? "soon" : row.at();
        if (at != null) {
            json.put(timeField(), at);
        }
        if (row.validTo() != null) {
            json.put(batch.mode() == Mode.IMPORT ? "valid_to" : "_valid_to", row.validTo());
        }
        if (row.surrogateKey() != null) {
            json.put("surrogate_key", row.surrogateKey());
        }
        if (row.sequence() != null) {
            putSequence(json, row.sequence(), variant);
        }
        if (definition.layout().ownMarkers()) {
            json.put("op", row.flaw() == Flaw.BEFORE_IMAGE ? "b" : row.deleted() ? "d" : "U");
        } else if (row.deleted() || row.flaw() == Flaw.BLANK_KEY) {
            // Without this cell, a line of CSV with a blank key could be empty, and so no row.
            json.put("_deleted", row.deleted());
        }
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

    private String line(Set<String> header, ObjectNode object) {
        return line(header.stream()
                .map(name -> batch.style().spell(cell(object.path(name))))
                .toList());
    }

    private String line(Iterable<String> cells) {
        StringWriter text = new StringWriter();
        CsvWriter.builder()
                .autoFlush(true)
                .lineDelimiter(batch.style().lineEnd())
                .build(text)
                .writeRecord(cells);
        return text.toString();
    }

    static String cell(JsonNode value) {
        if (value.isNull() || value.isMissingNode()) {
            return "";
        }
        return value.isString() ? value.stringValue() : value.toString();
    }
}
