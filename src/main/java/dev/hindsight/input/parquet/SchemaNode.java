package dev.hindsight.input.parquet;

import dev.hindsight.input.cell.Refusals;
import dev.hindsight.platform.Limits;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;

/**
 * A field of a file's schema, at any depth. Only leaves are stored, each as a column.
 *
 * @param definition the level from which this field is present in a column's entry
 * @param repetition the level of an entry that starts another item of this field, if it repeats
 * @param firstColumn the first of the columns at or below this field
 * @param endColumn one past the last of them
 */
record SchemaNode(
        SchemaElement element,
        List<SchemaNode> children,
        int definition,
        int repetition,
        int firstColumn,
        int endColumn) {

    /** Builds the tree, and gives its root, whose children are the file's fields. */
    static SchemaNode root(List<SchemaElement> schema, Limits limits) {
        Iterator<SchemaElement> elements = schema.iterator();
        var root = new SchemaNode(elements.next(), List.of(), 0, 0, 0, 0);
        return root.withChildren(elements, limits, 0);
    }

    String name() {
        return element.getName();
    }

    boolean isLeaf() {
        return children.isEmpty();
    }

    boolean repeats() {
        return element.getRepetition_type() == FieldRepetitionType.REPEATED;
    }

    boolean isNested() {
        return repeats() || !isLeaf();
    }

    Stream<SchemaNode> leaves() {
        return isLeaf() ? Stream.of(this) : children.stream().flatMap(SchemaNode::leaves);
    }

    private SchemaNode withChildren(Iterator<SchemaElement> elements, Limits limits, int depth) {
        // A list takes two levels of the schema for its one level of JSON.
        if (depth > 2 * limits.jsonDepth() + 1) {
            throw Refusals.nestedTooDeep(limits, 0);
        }
        List<SchemaNode> found = new ArrayList<>();
        int end = firstColumn;
        while (found.size() < element.getNum_children()) {
            SchemaElement next = elements.next();
            FieldRepetitionType occurs = Objects.requireNonNull(next.getRepetition_type());
            SchemaNode child = new SchemaNode(
                            next,
                            List.of(),
                            definition + (occurs == FieldRepetitionType.REQUIRED ? 0 : 1),
                            repetition + (occurs == FieldRepetitionType.REPEATED ? 1 : 0),
                            end,
                            end)
                    .withChildren(elements, limits, depth + 1);
            found.add(child);
            end = child.endColumn;
        }
        if (found.isEmpty() && (depth == 0 || !element.isSetType())) {
            throw new IllegalArgumentException("A field has neither a type nor fields");
        }
        return new SchemaNode(element, found, definition, repetition, firstColumn, found.isEmpty() ? end + 1 : end);
    }
}
