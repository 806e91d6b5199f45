package dev.hindsight.definition;

import dev.hindsight.model.Cell;
import dev.hindsight.model.Column;
import dev.hindsight.model.ColumnType;
import dev.hindsight.model.Definition;
import dev.hindsight.model.ErrorCode;
import dev.hindsight.model.Excerpt;
import dev.hindsight.model.FieldNames;
import dev.hindsight.model.Problem;
import dev.hindsight.model.SystemColumn;
import dev.hindsight.relations.Relation;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What makes a dimension's name and definition usable. */
final class DefinitionRules {

    private static final Pattern DIMENSION_NAME = Pattern.compile("[a-z][a-z0-9_]{0,39}");
    private static final Pattern COLUMN_NAME = Pattern.compile("\\p{L}[\\p{L}\\p{M}\\p{Nd}_]*+");

    /** Leaves room for {@code previous_} in PostgreSQL's 63 bytes. */
    private static final int MAX_COLUMN_BYTES = 50;

    /** PostgreSQL indexes 32 columns together, and one of them is the start of validity. */
    private static final int MAX_KEY_COLUMNS = 31;

    private DefinitionRules() {}

    static void checkName(String name) {
        if (!DIMENSION_NAME.matcher(name).matches()
                || Relation.suffixes().stream().anyMatch(name::endsWith)) {
            throw fault("The name " + Excerpt.quoted(name) + " must be up to 40 small letters, digits and _, start with"
                    + " a letter, and not end in " + String.join(", ", Relation.suffixes()));
        }
    }

    static void check(Definition definition) {
        if (definition.columns().isEmpty()) {
            throw fault("columns is missing or empty. List the columns, the key's among them");
        }
        definition.columns().forEach(column -> checkColumnName(column.name()));
        checkFields(definition);
        checkKey(definition);
        checkFlatNames(definition);
        if (definition.deletedColumn() == null && !definition.deletedValues().isEmpty()) {
            throw fault("deletedValues needs a deletedColumn to look for them in");
        }
    }

    private static void checkColumnName(String name) {
        if (!COLUMN_NAME.matcher(name).matches() || name.getBytes(StandardCharsets.UTF_8).length > MAX_COLUMN_BYTES) {
            throw fault("The column name " + Excerpt.quoted(name)
                    + " must be letters, digits and _, start with a letter," + " and have at most " + MAX_COLUMN_BYTES
                    + " bytes. A field matches it whatever its spaces and signs");
        }
    }

    private static void checkKey(Definition definition) {
        List<String> key = definition.key();
        if (key.isEmpty() || key.size() > MAX_KEY_COLUMNS || Set.copyOf(key).size() < key.size()) {
            throw fault("key must name 1 to " + MAX_KEY_COLUMNS + " of the columns, each once");
        }
        for (String name : key) {
            Column column = definition
                    .column(name)
                    .orElseThrow(() -> fault("key names " + Excerpt.quoted(name) + ", which is not among the columns"));
            if (column.type() == ColumnType.JSON) {
                throw fault("The key column " + name + " is json. A key may have any other type");
            }
        }
    }

    /** No input field may have two meanings. */
    private static void checkFields(Definition definition) {
        Map<String, Column> byField = new HashMap<>();
        for (Column column : definition.columns()) {
            for (String name : Stream.concat(Stream.of(column.name()), column.aliases().stream())
                    .toList()) {
                Column other = byField.put(matchable("An alias of " + column.name(), name), column);
                if (other != null && other.id() != column.id()) {
                    throw fault("The columns " + other.name() + " and " + column.name() + " would both match a field "
                            + Excerpt.quoted(name) + ", since letter case and signs are ignored. Rename one");
                }
            }
        }
        Set<String> used = new HashSet<>(byField.keySet());
        Optional<String> effective =
                Optional.ofNullable(definition.effectiveColumn()).map(name -> matchable("effectiveColumn", name));
        Optional<String> deleted =
                Optional.ofNullable(definition.deletedColumn()).map(name -> matchable("deletedColumn", name));
        if (effective.isPresent() && effective.equals(deleted)) {
            throw fault("effectiveColumn and deletedColumn are the same field");
        }
        effective.ifPresent(used::add);
        deleted.ifPresent(used::add);
        for (String ignored : definition.ignoredColumns()) {
            // A leading _ sets a field apart, so that _id can be dropped beside a column id.
            if (!ignored.startsWith("_") && used.contains(FieldNames.normalize(ignored))) {
                throw fault("ignoredColumns has " + Excerpt.quoted(ignored) + ", which the definition also uses");
            }
        }
    }

    private static String matchable(String what, String name) {
        String normalized = FieldNames.normalize(name);
        if (normalized.isEmpty()) {
            throw fault(what + " is " + Excerpt.quoted(name) + ", and needs a letter or a digit");
        }
        return normalized;
    }

    private static void checkFlatNames(Definition definition) {
        List<String> generated =
                Stream.of(SystemColumn.values()).map(SystemColumn::defaultName).toList();
        definition.systemColumns().forEach((name, other) -> {
            if (!generated.contains(name)) {
                throw fault("systemColumns has " + Excerpt.quoted(name) + ". The generated columns are "
                        + String.join(", ", generated));
            }
            checkColumnName(other);
        });
        Set<String> taken = new HashSet<>();
        Stream.concat(
                        Stream.of(SystemColumn.values()).map(definition::nameOf),
                        definition.cells().stream().map(Cell::flatName))
                .filter(name -> !taken.add(name.toLowerCase(Locale.ROOT)))
                .findFirst()
                .ifPresent(name -> {
                    throw fault("The name " + name + " is also that of a generated column in CSV and SQL. Rename the"
                            + " column and keep this as an alias, or rename the generated one in systemColumns");
                });
    }

    private static Problem fault(String detail) {
        return ErrorCode.INVALID_DEFINITION.problem(detail + ".");
    }
}
