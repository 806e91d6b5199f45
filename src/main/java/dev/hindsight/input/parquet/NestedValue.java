package dev.hindsight.input.parquet;

import dev.hindsight.input.cell.Cells;
import dev.hindsight.input.cell.Refusals;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.model.value.JsonValue;
import dev.hindsight.platform.Limits;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.LogicalType;
import org.jspecify.annotations.Nullable;

/** Puts one list, map or struct together from the columns of its leaves, as JSON. */
final class NestedValue {

    private final ColumnCursor[] columns;
    private final Limits limits;
    private final long row;
    private final StringBuilder json = new StringBuilder();
    private @Nullable String fault;

    private NestedValue(ColumnCursor[] columns, Limits limits, long row) {
        this.columns = columns;
        this.limits = limits;
        this.row = row;
    }

    /** Takes one row's entries from the field's columns, and gives their cell. */
    static @Nullable Object read(SchemaNode field, ColumnCursor[] columns, Limits limits, long row) {
        var value = new NestedValue(columns, limits, row);
        if (!field.repeats() && value.skipIfAbsent(field)) {
            return null;
        }
        value.field(field);
        String json = value.json.toString();
        return value.fault == null ? new Cells.Nested(json) : new Cells.Unreadable(json, value.fault);
    }

    private void field(SchemaNode node) {
        if (node.repeats()) {
            items(node, '[', this::present, ']');
        } else if (skipIfAbsent(node)) {
            json.append("null");
        } else {
            present(node);
        }
    }

    private void present(SchemaNode node) {
        if (node.isLeaf()) {
            leaf(node);
            return;
        }
        SchemaNode first = node.children().get(0);
        LogicalType logical = Objects.requireNonNullElseGet(node.element().getLogicalType(), LogicalType::new);
        ConvertedType converted = node.element().getConverted_type();
        boolean wrapsItems = node.children().size() == 1 && first.repeats();
        boolean map = logical.isSetMAP() || converted == ConvertedType.MAP || converted == ConvertedType.MAP_KEY_VALUE;
        if (wrapsItems && (logical.isSetLIST() || converted == ConvertedType.LIST)) {
            items(
                    first,
                    '[',
                    isItself(first, node)
                            ? this::present
                            : item -> field(item.children().get(0)),
                    ']');
        } else if (wrapsItems && map && isEntry(first)) {
            items(first, '{', this::entry, '}');
        } else {
            fault = logical.isSetVARIANT() ? "A VARIANT is not read. Write the column as JSON." : fault;
            struct(node);
        }
    }

    /** Whether a list's repeated field is the item itself, as in old files, rather than a wrapper around it. */
    private static boolean isItself(SchemaNode repeated, SchemaNode list) {
        return repeated.children().size() != 1
                || repeated.children().get(0).repeats()
                || repeated.name().equals("array")
                || repeated.name().equals(list.name() + "_tuple");
    }

    /** A map whose keys are nested has no JSON object, so it stays a list of keys and values. */
    private static boolean isEntry(SchemaNode repeated) {
        return !repeated.isLeaf()
                && repeated.children().size() <= 2
                && !repeated.children().get(0).isNested();
    }

    private void items(SchemaNode repeated, char open, Consumer<SchemaNode> item, char close) {
        json.append(open);
        if (!skipIfAbsent(repeated)) {
            item.accept(repeated);
            while (columns[repeated.firstColumn()].repetition() == repeated.repetition()) {
                requireRoom();
                json.append(',');
                item.accept(repeated);
            }
        }
        json.append(close);
    }

    private void entry(SchemaNode entry) {
        json.append(JsonValue.ofText(String.valueOf(Cells.shown(take(entry)))).canonical())
                .append(':');
        if (entry.children().size() == 1) {
            json.append("null");
        } else {
            field(entry.children().get(1));
        }
    }

    private void struct(SchemaNode struct) {
        char before = '{';
        for (SchemaNode child : struct.children()) {
            json.append(before)
                    .append(JsonValue.ofText(child.name()).canonical())
                    .append(':');
            field(child);
            before = ',';
        }
        json.append('}');
    }

    private void leaf(SchemaNode leaf) {
        Object cell = take(leaf);
        String shown = String.valueOf(Cells.shown(cell));
        boolean isJson = cell == null
                || cell instanceof Boolean
                || cell instanceof Number
                || cell instanceof Cells.Numeral
                || (cell instanceof String && columns[leaf.firstColumn()].type() == ColumnType.JSON);
        json.append(isJson ? shown : JsonValue.ofText(shown).canonical());
        requireRoom();
    }

    private @Nullable Object take(SchemaNode node) {
        Object cell = columns[node.firstColumn()].take();
        if (cell instanceof Cells.Unreadable unreadable) {
            fault = "It has a value that JSON cannot hold: NaN, an infinite number, or bytes that are not UTF-8.";
            return unreadable.shown();
        }
        return cell;
    }

    /** A field that is null or empty has one entry in each of its columns. */
    private boolean skipIfAbsent(SchemaNode node) {
        boolean absent = columns[node.firstColumn()].definition() < node.definition();
        for (int column = node.firstColumn(); absent && column < node.endColumn(); column++) {
            columns[column].take();
        }
        return absent;
    }

    private void requireRoom() {
        if (json.length() > limits.cellSize().toBytes()) {
            throw Refusals.cellTooLarge(limits, row);
        }
    }
}
