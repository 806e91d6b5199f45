package dev.hindsight.load.stage;

import dev.hindsight.input.rows.InputRow;
import dev.hindsight.input.spec.FieldSpec;
import dev.hindsight.input.spec.RowSpec;
import dev.hindsight.load.options.LoadSettings;
import dev.hindsight.model.LoadMode;
import dev.hindsight.model.definition.Cell;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.FieldNames;
import dev.hindsight.model.definition.InputMapping;
import dev.hindsight.model.definition.SystemColumn;
import dev.hindsight.model.problem.RowError;
import dev.hindsight.model.time.When;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.model.value.SurrogateKey;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where a load finds its feed's columns, and the fields that steer a row, in its input. */
final class LoadFields {

    /** The position of a field that this load does not look for. */
    private static final int NONE = -1;

    private final Definition definition;
    private final LoadSettings settings;
    private final InputMapping input;
    private final List<FieldSpec> fields = new ArrayList<>();
    private final int[] ofColumn;
    /** Each list is in order of precedence. */
    private final List<Integer> starts = new ArrayList<>();

    private final List<Integer> ends = new ArrayList<>();
    private final List<Integer> sequenceParts = new ArrayList<>();
    private final int sequence;
    private final int deleted;
    private final int deletedColumn;
    private final int surrogateKey;
    private final int deletedAt;
    private final int inferred;

    LoadFields(Definition definition, LoadSettings settings) {
        this.definition = definition;
        this.settings = settings;
        input = definition.inputOf(settings.feed());
        ofColumn = definition.columns().stream()
                .mapToInt(column -> column.isSaidBy(settings.feed())
                        ? add(new FieldSpec(
                                column.name(),
                                column.aliases(),
                                column.type(),
                                definition.key().contains(column.name())))
                        : NONE)
                .toArray();
        boolean imports = settings.mode() == LoadMode.IMPORT;
        LoadSettings.ImportFields named = settings.importFields();
        if (imports) {
            starts.add(add(FieldSpec.time(named.from().orElse(definition.nameOf(SystemColumn.VALID_FROM)))));
            ends.add(add(FieldSpec.end(named.to().orElse(definition.nameOf(SystemColumn.VALID_TO)))));
        }
        surrogateKey = imports
                ? surrogateKeyField()
                        .map(name -> add(FieldSpec.of(name, ColumnType.INTEGER)))
                        .orElse(NONE)
                : NONE;
        deletedAt = imports ? add(FieldSpec.end(definition.nameOf(SystemColumn.DELETED_AT))) : NONE;
        inferred = imports ? add(FieldSpec.of(definition.nameOf(SystemColumn.IS_INFERRED), ColumnType.BOOLEAN)) : NONE;
        starts.add(add(FieldSpec.time("_effective_at")));
        ends.add(add(FieldSpec.end("_valid_to")));
        sequence = add(FieldSpec.of("_sequence", ColumnType.TEXT));
        deleted = add(FieldSpec.of("_deleted", ColumnType.BOOLEAN));
        if (input.effectiveColumn() != null) {
            starts.add(addNamed(FieldSpec.time(input.effectiveColumn())));
        }
        if (settings.author() == LoadSettings.Author.SOURCE) {
            input.sequenceColumns().forEach(name -> sequenceParts.add(addNamed(FieldSpec.of(name, ColumnType.TEXT))));
        }
        deletedColumn = input.deletedColumn() == null
                ? NONE
                : addNamed(FieldSpec.of(
                        input.deletedColumn(), input.deletedValues().isEmpty() ? ColumnType.BOOLEAN : ColumnType.TEXT));
    }

    RowSpec rowSpec() {
        List<String> ignored = new ArrayList<>(input.ignoredColumns());
        ignored.add(RowSpec.REJECT_REASON);
        if (settings.mode() != LoadMode.IMPORT) {
            return new RowSpec(fields, ignored, settings.unknown(), definition.timeZone());
        }
        Stream.of(SystemColumn.values()).map(definition::nameOf).forEach(ignored::add);
        definition.cells().stream()
                .filter(cell -> cell.aspect() != Cell.Aspect.VALUE)
                .map(Cell::flatName)
                .forEach(ignored::add);
        return new RowSpec(fields, ignored, settings.unknown(), definition.timeZone())
                .importing(definition.namesOfVersionColumns());
    }

    /** Where a row has the column that stands at this position in the definition. The feed must say that column. */
    int ofColumn(int position) {
        return ofColumn[position];
    }

    /** The fields of those of these columns that the feed says, by name. */
    Map<String, Integer> ofColumns(Set<Integer> columnIds) {
        return IntStream.range(0, ofColumn.length)
                .filter(position -> ofColumn[position] != NONE
                        && columnIds.contains(definition.columns().get(position).id()))
                .mapToObj(position -> ofColumn[position])
                .collect(Collectors.toMap(this::nameOf, Function.identity()));
    }

    String nameOf(int field) {
        return fields.get(field).name();
    }

    /** A stored name for a field, which stays when a column is renamed. */
    String identityOf(int field) {
        for (int position = 0; position < ofColumn.length; position++) {
            if (ofColumn[position] == field) {
                return "column " + definition.columns().get(position).id();
            }
        }
        return nameOf(field).equals(input.effectiveColumn()) ? "effectiveColumn" : "field " + nameOf(field);
    }

    /** The field that has the row's own time or, if none has, the one that should. */
    int start(InputRow row) {
        if (settings.mode() == LoadMode.IMPORT && row.has(starts.get(0))) {
            return starts.get(0);
        }
        return firstWithValue(row, starts, starts.get(starts.size() - 1));
    }

    int end(InputRow row) {
        return firstWithValue(row, ends, ends.get(0));
    }

    /** Whether the row has a field for a start, even an empty or an unreadable one. */
    boolean hasStartField(InputRow row) {
        return starts.stream()
                .anyMatch(field -> row.has(field)
                        || row.errors().stream().anyMatch(error -> nameOf(field).equals(error.column())));
    }

    /** Whether the row has a field for an end, even an empty one. */
    boolean hasEndField(InputRow row) {
        return row.has(ends.get(0)) || row.has(ends.get(ends.size() - 1));
    }

    /** The fields of the row's sequence: {@code _sequence} if that has a value, else those that the definition names. */
    List<Integer> sequence(InputRow row) {
        return row.value(sequence) != null ? List.of(sequence) : sequenceParts;
    }

    /** The fields that the request names, by the parameter that names each. */
    Map<String, Integer> named() {
        Map<String, Integer> named = new LinkedHashMap<>();
        settings.importFields().from().ifPresent(name -> named.put("fromColumn", starts.get(0)));
        settings.importFields().to().ifPresent(name -> named.put("toColumn", ends.get(0)));
        settings.importFields().surrogateKey().ifPresent(name -> named.put("surrogateKeyColumn", surrogateKey));
        return named;
    }

    @Nullable
    SurrogateKey surrogateKey(InputRow row) {
        return value(row, surrogateKey) instanceof Long key ? new SurrogateKey(key) : null;
    }

    boolean isAboutSurrogateKey(RowError error) {
        return surrogateKey != NONE && nameOf(surrogateKey).equals(error.column());
    }

    int deletedAtField() {
        return deletedAt;
    }

    @Nullable
    When deletedAt(InputRow row) {
        return (When) value(row, deletedAt);
    }

    boolean isInferred(InputRow row) {
        return Boolean.TRUE.equals(value(row, inferred));
    }

    boolean isDelete(InputRow row) {
        Object mark = value(row, deletedColumn);
        boolean marked = Boolean.TRUE.equals(mark) || (mark instanceof String text && meansDelete(text.strip()));
        return Boolean.TRUE.equals(row.value(deleted)) || (marked && !marksItsEnd(row));
    }

    /** Whether the row says nothing, as a change log's before-image does. */
    boolean isSkipped(InputRow row) {
        return !input.skippedValues().isEmpty()
                && markOf(row).filter(this::meansSkipped).isPresent();
    }

    /** A mark that is no boolean shows only in the row's errors, if the deletes are marked by one. */
    private Optional<String> markOf(InputRow row) {
        return Optional.ofNullable(value(row, deletedColumn))
                .map(Object::toString)
                .or(() -> row.errors().stream()
                        .filter(error -> nameOf(deletedColumn).equals(error.column()))
                        .map(RowError::value)
                        .filter(Objects::nonNull)
                        .findFirst());
    }

    private boolean meansSkipped(String mark) {
        return input.skippedValues().stream().anyMatch(mark.strip()::equalsIgnoreCase);
    }

    /** In an exported version, {@code is_deleted} and {@code deleted_at} tell how it ended. They do not make it a delete. */
    private boolean marksItsEnd(InputRow row) {
        return deletedAt(row) != null
                && Stream.of(SystemColumn.IS_DELETED, SystemColumn.DELETED_AT)
                        .map(definition::nameOf)
                        .map(FieldNames::normalize)
                        .anyMatch(FieldNames.normalize(nameOf(deletedColumn))::equals);
    }

    private boolean meansDelete(String mark) {
        return input.deletedValues().stream()
                .anyMatch(
                        value -> value.equals(InputMapping.ANY_VALUE) ? !mark.isEmpty() : value.equalsIgnoreCase(mark));
    }

    private static @Nullable Object value(InputRow row, int field) {
        return field == NONE ? null : row.value(field);
    }

    private static int firstWithValue(InputRow row, List<Integer> candidates, int otherwise) {
        for (int index = 0; index < candidates.size(); index++) {
            if (row.value(candidates.get(index)) != null) {
                return candidates.get(index);
            }
        }
        return otherwise;
    }

    /** Ignoring the usual field is the way to import a table whose keys are hashes. */
    private Optional<String> surrogateKeyField() {
        String usual = definition.nameOf(SystemColumn.SURROGATE_KEY);
        boolean ignored = input.ignoredColumns().stream()
                .map(FieldNames::normalize)
                .anyMatch(FieldNames.normalize(usual)::equals);
        return settings.importFields().surrogateKey().or(() -> ignored ? Optional.empty() : Optional.of(usual));
    }

    /** A field that is also a column goes by that column's aliases too. */
    private int addNamed(FieldSpec field) {
        String normalized = FieldNames.normalize(field.name());
        List<String> aliases = definition.columns().stream()
                .filter(column -> column.isSaidBy(settings.feed()))
                .map(column -> Stream.concat(Stream.of(column.name()), column.aliases().stream())
                        .toList())
                .filter(names -> names.stream().map(FieldNames::normalize).anyMatch(normalized::equals))
                .findFirst()
                .orElse(List.of());
        return add(field.name().startsWith("_") ? field : field.withAliases(aliases));
    }

    private int add(FieldSpec field) {
        fields.add(field);
        return fields.size() - 1;
    }
}
