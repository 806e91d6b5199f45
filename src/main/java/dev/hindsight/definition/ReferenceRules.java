package dev.hindsight.definition;

import dev.hindsight.model.Spelling;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.Reference;
import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.platform.StrictJson;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Checks a request's references against their parents, and finds the columns that its own follow. */
final class ReferenceRules {

    private static final int MAX_REFERENCES = 50;

    private final String dimension;
    private final List<ReferenceJson> references;

    /** The definitions of the other dimensions, by the name of the reference. */
    private final Map<String, Definition> parents = new HashMap<>();

    ReferenceRules(String dimension, List<ReferenceJson> references, ParentDefinitions definitions) {
        this.dimension = dimension;
        this.references = references;
        if (references.size() > MAX_REFERENCES) {
            throw StrictJson.fault(
                    "references", "has %d entries, and the limit is %d".formatted(references.size(), MAX_REFERENCES));
        }
        Set<String> names = new HashSet<>();
        for (ReferenceJson reference : references) {
            if (!DefinitionRules.PART_NAME.matcher(reference.name()).matches() || !names.add(reference.name())) {
                throw fault(
                        reference,
                        "name",
                        "is " + Excerpt.quoted(reference.name())
                                + ", and must be up to 50 letters, digits, _ and -, and that of no other reference");
            }
            if (!reference.dimension().equals(dimension)) {
                parents.put(reference.name(), parentOf(reference, definitions));
            }
        }
    }

    /**
     * Makes a column follow the parent's that {@code from} names.
     *
     * @param own all of the request's columns, before any follows
     * @param withRows the column as it is stored, if any rows hold its values
     */
    Column follow(String path, ColumnJson given, Column column, List<Column> own, @Nullable Column withRows) {
        String from = Objects.requireNonNull(given.from());
        String[] parts = from.split("\\.", 2);
        if (parts.length < 2
                || references.stream().noneMatch(reference -> reference.name().equals(parts[0]))) {
            throw StrictJson.fault(
                    path + ".from",
                    "is " + Excerpt.quoted(from)
                            + ", and must be the name of one of the references, a dot, and a column of its dimension, such as category.name");
        }
        Definition parent = parents.get(parts[0]);
        Column source = named(parts[1], parent == null ? own : parent.columns())
                .orElseThrow(() -> StrictJson.fault(
                        path + ".from",
                        "is " + Excerpt.quoted(from) + ", but the dimension of that reference has no column "
                                + Excerpt.quoted(parts[1])));
        // A definition that still gives the type from before the parent was widened goes on working.
        if (given.type() != null
                && given.type() != source.type()
                && !source.formerTypes().contains(given.type())) {
            throw StrictJson.fault(
                    path + ".type",
                    "is %s, but %s is %s. A followed column has its parent's type, so leave it out"
                            .formatted(Spelling.of(given.type()), from, Spelling.of(source.type())));
        }
        return column.following(parts[0], source, withRows);
    }

    /** The references, with today's names for their columns. */
    List<Reference> among(List<Column> own) {
        return references.stream()
                .map(reference -> new Reference(
                        reference.name(),
                        reference.dimension().equals(dimension) ? null : reference.dimension(),
                        reference.columns().stream()
                                .map(name -> named(name, own)
                                        .orElseThrow(() -> fault(
                                                reference,
                                                "columns",
                                                "has " + Excerpt.quoted(name) + ", which is not among the columns"))
                                        .name())
                                .toList()))
                .toList();
    }

    /** Checks a definition that is right in all else. */
    void check(Definition definition) {
        for (ReferenceJson given : references) {
            Reference reference = definition.reference(given.name()).orElseThrow();
            List<Column> key = parents.getOrDefault(given.name(), definition).keyColumns();
            List<Column> columns = definition.columnsOf(reference);
            if (!typesOf(columns).equals(typesOf(key))) {
                throw fault(
                        given,
                        "columns",
                        "must hold the key of %s, which is (%s), but has (%s)"
                                .formatted(given.dimension(), describe(key), describe(columns)));
            }
            for (Column column : columns) {
                if (column.from() != null) {
                    throw fault(
                            given,
                            "columns",
                            "has the followed column " + column.name()
                                    + ". Let the parent follow the next dimension, and follow that column of the parent");
                }
            }
            for (Column column : reference.leadsToItself() ? definition.following(reference) : List.<Column>of()) {
                Column source = definition.column(column.sourceId()).orElseThrow();
                if (source.from() != null) {
                    throw StrictJson.fault(
                            "columns[" + definition.columns().indexOf(column) + "].from",
                            "names " + source.name()
                                    + ", which is followed itself. Within one dimension, a column can follow only one that is not");
                }
            }
        }
    }

    private Definition parentOf(ReferenceJson reference, ParentDefinitions definitions) {
        definitions.wayBetween(reference.dimension(), dimension).ifPresent(way -> {
            throw fault(
                    reference,
                    "dimension",
                    "would close a circle: " + dimension + " refers to " + String.join(", which refers to ", way));
        });
        return definitions
                .of(reference.dimension())
                .orElseThrow(() -> fault(
                        reference,
                        "dimension",
                        "is " + Excerpt.quoted(reference.dimension())
                                + ", and there is no such dimension. Declare the parent first"));
    }

    /** A column is still found by the name that it had before its last rename. */
    private static Optional<Column> named(String name, List<Column> columns) {
        return columns.stream()
                .filter(column -> column.name().equals(name))
                .findFirst()
                .or(() -> columns.stream()
                        .filter(column -> name.equals(column.renamedFrom()))
                        .findFirst());
    }

    private static List<ColumnType> typesOf(List<Column> columns) {
        return columns.stream().map(Column::type).toList();
    }

    private static String describe(List<Column> columns) {
        return columns.stream()
                .map(column -> column.name() + " " + Spelling.of(column.type()))
                .collect(Collectors.joining(", "));
    }

    private Problem fault(ReferenceJson reference, String field, String what) {
        return StrictJson.fault("references[" + references.lastIndexOf(reference) + "]." + field, what);
    }
}
