package dev.hindsight.delivery.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.time.Micros;
import dev.hindsight.testing.Api;
import dev.hindsight.testing.DuckDb;
import dev.hindsight.testing.Reply;
import dev.hindsight.testing.TestDimension;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.StreamSupport;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.types.Types;
import tools.jackson.databind.JsonNode;

/**
 * An Iceberg target, whose id is its relation's name. The library finds the table's files, and DuckDB reads them.
 *
 * @param catalog the test's own way to the tables of the service's {@code connection}
 */
record LakeTarget(TestDimension dimension, String connection, Catalog catalog, String relation) {

    LakeTarget declare() {
        put("").expect(201);
        return this;
    }

    /** Declares it with further JSON fields, in single quotes. */
    Reply put(String moreFields) {
        String json = "{'connection': '%s', 'table': '%s', 'relation': '%s'%s}"
                .formatted(connection, name(), relation, moreFields.isEmpty() ? "" : ", " + moreFields);
        return dimension.api().put(path(), Api.json(json.replace('\'', '"')));
    }

    String path() {
        return "/targets/" + relation;
    }

    TableIdentifier name() {
        return TableIdentifier.of("mart", dimension.name() + "_" + relation);
    }

    JsonNode report() {
        return dimension.api().get(path()).ok();
    }

    Reply run() {
        return dimension.api().post(path() + "/runs");
    }

    /** Runs it, and compares the table with its SQL relation. */
    void assertFollows() {
        JsonNode answer = run().ok();
        assertThat(answer.get("status").asString()).isEqualTo("current");
        assertThat(rows()).as(relation).containsExactlyInAnyOrderElementsOf(relationRows());
    }

    Table table() {
        return catalog.loadTable(name());
    }

    /** The revision of each snapshot, oldest first. */
    List<String> revisions() {
        return StreamSupport.stream(table().snapshots().spliterator(), false)
                .map(snapshot -> snapshot.summary().get("hindsight.revision"))
                .toList();
    }

    List<FileScanTask> filesFor(Expression filter) {
        try (CloseableIterable<FileScanTask> tasks =
                table().newScan().filter(filter).planFiles()) {
            return StreamSupport.stream(tasks.spliterator(), false).toList();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** The table's rows in their files' order, with the columns in the order of their names. */
    List<String> rows() {
        List<Types.NestedField> columns = table().schema().columns().stream()
                .filter(column -> !column.name().equals("_row_id"))
                .sorted(Comparator.comparing(Types.NestedField::name))
                .toList();
        List<String> rows = new ArrayList<>();
        filesFor(Expressions.alwaysTrue()).stream()
                .sorted(Comparator.comparing(task -> task.file().location()))
                .forEach(task -> {
                    assertThat(task.deletes()).isEmpty();
                    byte[] file = bytesOf(task.file().location());
                    List<String> fields = DuckDb.read(file, "select field_id, name from parquet_schema(FILE)");
                    rows.addAll(DuckDb.read(
                            file,
                            columns.stream()
                                    .map(column -> {
                                        assertThat(fields).contains(column.fieldId() + " | " + column.name());
                                        return textOf(column);
                                    })
                                    .collect(Collectors.joining(", ", "select ", " from FILE"))));
                });
        return rows;
    }

    List<String> relationRows() {
        return dimension
                .service()
                .jdbc()
                .sql("select * from dimensions." + name().name())
                .query(LakeTarget::row)
                .list();
    }

    /** Every file under the table's location, needed or not. */
    List<String> storedFiles() {
        Table table = table();
        return ((TableFiles) table.io())
                .list(table.location()).stream().map(FileInfo::location).toList();
    }

    List<String> storedDataFiles() {
        return storedFiles().stream().filter(file -> file.endsWith(".parquet")).toList();
    }

    /** All the text in all those files, with their compression undone. */
    String storedText() {
        var text = new StringBuilder();
        for (String file : storedFiles()) {
            byte[] bytes = bytesOf(file);
            text.append(new String(bytes, StandardCharsets.UTF_8));
            if (file.endsWith(".parquet")) {
                text.append(DuckDb.read(bytes, "from FILE"));
            } else if (file.endsWith(".avro")) {
                try (var records = new org.apache.avro.file.DataFileStream<Object>(
                        new ByteArrayInputStream(bytes), new org.apache.avro.generic.GenericDatumReader<>())) {
                    records.forEach(text::append);
                } catch (IOException failure) {
                    throw new UncheckedIOException(failure);
                }
            }
        }
        return text.toString();
    }

    byte[] bytesOf(String location) {
        try (InputStream in = table().io().newInputFile(location).newStream()) {
            return in.readAllBytes();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static String textOf(Types.NestedField column) {
        String name = '"' + column.name() + '"';
        return switch (column.type().typeId()) {
            case TIMESTAMP -> "epoch_us(" + name + ")";
            case DECIMAL ->
                "regexp_replace(regexp_replace(%s::varchar, '(\\.\\d*?)0*$', '\\1'), '\\.$', '')".formatted(name);
            default -> name;
        };
    }

    private static String row(ResultSet row, int number) throws SQLException {
        Map<String, String> cells = new TreeMap<>();
        for (int at = 1; at <= row.getMetaData().getColumnCount(); at++) {
            cells.put(
                    row.getMetaData().getColumnName(at),
                    row.getString(at) == null
                            ? "∅"
                            : switch (row.getMetaData().getColumnTypeName(at)) {
                                case "timestamptz" ->
                                    Long.toString(Micros.of(row.getObject(at, OffsetDateTime.class)
                                            .toInstant()));
                                case "numeric" ->
                                    row.getBigDecimal(at).stripTrailingZeros().toPlainString();
                                case "bool" -> String.valueOf(row.getBoolean(at));
                                case "jsonb" -> Api.json(row.getString(at)).toString();
                                default -> row.getString(at);
                            });
        }
        return String.join(" | ", cells.values());
    }
}
