package dev.hindsight.definition;

import dev.hindsight.load.options.LoadDefaults;
import dev.hindsight.model.Spelling;
import dev.hindsight.model.definition.Cell;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.Feed;
import dev.hindsight.model.definition.SystemColumn;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.relations.Relation;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What makes a dimension's name and definition usable. */
final class DefinitionRules {

    private static final Pattern DIMENSION_NAME = Pattern.compile("[a-z][a-z0-9_]{0,39}");
    /** The name of a feed or a reference. */
    static final Pattern PART_NAME = Pattern.compile("[\\p{L}\\p{M}\\p{Nd}_-]{1,50}");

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
        Map<String, Column> columnsByField = FieldRules.columnsByField(definition);
        checkKey(definition);
        checkFlatNames(definition);
        checkFeeds(definition);
        definition.columns().forEach(column -> checkColumn(column, definition));
        LoadDefaults.check(definition.input().loadDefaults());
        for (Feed feed : definition.feeds()) {
            FieldRules.check(definition.inputOf(feed), feed, columnsByField);
            LoadDefaults.check(Objects.requireNonNullElse(feed.overrides().loadDefaults(), Map.of()));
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

    private static void checkFeeds(Definition definition) {
        Set<String> names = new HashSet<>();
        for (Feed feed : definition.feeds()) {
            if (!PART_NAME.matcher(feed.name()).matches()) {
                throw fault(
                        "The feed name " + Excerpt.quoted(feed.name()) + " must be up to 50 letters, digits, _ and -");
            }
            if (!names.add(feed.name())) {
                throw fault("feeds has " + feed.name() + " twice");
            }
        }
        if (definition.feeds().stream().allMatch(Feed::enriches)) {
            throw fault("Every feed only enriches, so no member could live. Take enriches off one");
        }
    }

    private static void checkColumn(Column column, Definition definition) {
        boolean inKey = definition.key().contains(column.name());
        if (column.nullable() && !inKey) {
            throw fault("nullable is for a part of the key. Column " + column.name() + " can be null without it");
        }
        if (column.letterCase() != null && column.type() != ColumnType.TEXT) {
            throw fault("letterCase is for text, and column " + column.name() + " is " + Spelling.of(column.type()));
        }
        if (inKey && !column.feeds().isEmpty()) {
            throw fault("The key column " + column.name() + " cannot have feeds, since every feed says the key");
        }
        if (inKey && column.from() != null) {
            throw fault("The key column " + column.name() + " cannot have from, since every feed says the key");
        }
        Set<String> unused = definition.feeds().stream().map(Feed::name).collect(Collectors.toCollection(HashSet::new));
        for (String feed : column.feeds()) {
            if (!unused.remove(feed)) {
                throw fault("The feeds of column " + column.name() + " have " + Excerpt.quoted(feed)
                        + " twice, or it is not among the dimension's feeds");
            }
        }
    }

    private static void checkFlatNames(Definition definition) {
        List<String> generated =
                Stream.of(SystemColumn.values()).map(SystemColumn::defaultName).toList();
        definition.presentation().systemColumns().forEach((name, other) -> {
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

    static Problem fault(String detail) {
        return ErrorCode.INVALID_DEFINITION.problem(detail + ".");
    }
}
