package dev.hindsight.load.row;

import dev.hindsight.input.rows.InputRow;
import dev.hindsight.input.spec.FieldSpec;
import dev.hindsight.input.spec.RowSpec;
import dev.hindsight.load.options.LoadSettings;
import dev.hindsight.load.turn.LoadInTurn;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.FieldNames;
import dev.hindsight.model.definition.InputMapping;
import dev.hindsight.model.problem.RowError;
import dev.hindsight.model.value.ColumnType;
import java.util.ArrayList;
import java.util.HashMap;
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
public class LoadFields {

    /** The position of a field that this load does not look for. */
    protected static final int NONE = -1;

    protected final Definition definition;
    protected final InputMapping input;
    protected final List<String> ignored;

    /** The fields that may have a row's time, and those that may have its end, each in order of precedence. */
    protected final List<Integer> starts = new ArrayList<>();

    protected final List<Integer> ends = new ArrayList<>();

    private final LoadSettings settings;
    private final List<FieldSpec> fields = new ArrayList<>();
    private final int[] ofColumn;
    private final List<Integer> sequenceParts = new ArrayList<>();
    private final int sequence;
    private final int deleted;
    private final int deletedColumn;

    public LoadFields(LoadInTurn load) {
        definition = load.definition();
        settings = load.settings();
        input = definition.inputOf(settings.feed());
        ignored = new ArrayList<>(input.ignoredColumns());
        ignored.add(RowSpec.REJECT_REASON);
        ofColumn = definition.columns().stream()
                .mapToInt(column -> column.isSaidBy(settings.feed())
                        ? add(new FieldSpec(
                                column.name(),
                                column.aliases(),
                                column.type(),
                                definition.key().contains(column.name())))
                        : NONE)
                .toArray();
        starts.add(add(FieldSpec.time(FieldNames.EFFECTIVE_AT)));
        ends.add(add(FieldSpec.end("_valid_to")));
        sequence = add(FieldSpec.of(FieldNames.SEQUENCE, ColumnType.TEXT));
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

    public RowSpec rowSpec() {
        List<Column> followed = definition.columns().stream()
                .filter(column -> column.from() != null && !column.isSaidBy(settings.feed()))
                .toList();
        Map<String, String> names = new HashMap<>();
        Column.idsByFieldName(followed)
                .forEach((field, id) ->
                        names.put(field, definition.column(id).orElseThrow().name()));
        return new RowSpec(fields, ignored, settings.unknown(), definition.timeZone()).following(names);
    }

    /** Where a row has the column that stands at this position in the definition. The feed must say that column. */
    public final int ofColumn(int position) {
        return ofColumn[position];
    }

    /** The fields of those of these columns that the feed says, by name. */
    public final Map<String, Integer> ofColumns(Set<Integer> columnIds) {
        return IntStream.range(0, ofColumn.length)
                .filter(position -> ofColumn[position] != NONE
                        && columnIds.contains(definition.columns().get(position).id()))
                .mapToObj(position -> ofColumn[position])
                .collect(Collectors.toMap(this::nameOf, Function.identity()));
    }

    public final String nameOf(int field) {
        return fields.get(field).name();
    }

    /** A stored name for a field, which stays when a column is renamed. */
    public final String identityOf(int field) {
        for (int position = 0; position < ofColumn.length; position++) {
            if (ofColumn[position] == field) {
                return "column " + definition.columns().get(position).id();
            }
        }
        return nameOf(field).equals(input.effectiveColumn()) ? "effectiveColumn" : "field " + nameOf(field);
    }

    /** The field that has the row's own time or, if none has, the one that should. */
    public int start(InputRow row) {
        return firstWithValue(row, starts, starts.get(starts.size() - 1));
    }

    /** Whether the row may have a time that could not be read. */
    final boolean mayHideItsStart(InputRow row) {
        return row.isMisshapen()
                || row.errors().stream().anyMatch(error -> starts.stream().anyMatch(field -> isAbout(error, field)));
    }

    public final int end(InputRow row) {
        return firstWithValue(row, ends, ends.get(0));
    }

    /** Whether the row has a field for an end, even an empty one. */
    public final boolean hasEndField(InputRow row) {
        return row.has(ends.get(0)) || row.has(ends.get(ends.size() - 1));
    }

    /** The fields of the row's sequence: {@code _sequence} if that has a value, else those that the definition names. */
    final List<Integer> sequence(InputRow row) {
        return row.value(sequence) != null ? List.of(sequence) : sequenceParts;
    }

    /** The error of a value that does not fit, with any advice that its field calls for. */
    public RowError explain(InputRow row, RowError error) {
        return error;
    }

    public final boolean isDelete(InputRow row) {
        return Boolean.TRUE.equals(row.value(deleted)) || isMarkedAsDeleted(row);
    }

    /** Whether the row has one of the definition's {@code skippedValues}. */
    final boolean isSkipped(InputRow row) {
        return !input.skippedValues().isEmpty()
                && markOf(row).filter(this::meansSkipped).isPresent();
    }

    /** Whether the definition's {@code deletedColumn} makes the row a delete. */
    protected boolean isMarkedAsDeleted(InputRow row) {
        Object mark = value(row, deletedColumn);
        return Boolean.TRUE.equals(mark) || (mark instanceof String text && meansDelete(text.strip()));
    }

    protected final boolean isAbout(RowError error, int field) {
        return nameOf(field).equals(error.column());
    }

    protected static @Nullable Object value(InputRow row, int field) {
        return field == NONE ? null : row.value(field);
    }

    protected final int add(FieldSpec field) {
        fields.add(field);
        return fields.size() - 1;
    }

    /** A mark that is no boolean shows only in the row's errors, if the deletes are marked by one. */
    private Optional<String> markOf(InputRow row) {
        return Optional.ofNullable(value(row, deletedColumn))
                .map(Object::toString)
                .or(() -> row.errors().stream()
                        .filter(error -> isAbout(error, deletedColumn))
                        .map(RowError::value)
                        .filter(Objects::nonNull)
                        .findFirst());
    }

    private boolean meansSkipped(String mark) {
        return input.skippedValues().stream().anyMatch(mark.strip()::equalsIgnoreCase);
    }

    private boolean meansDelete(String mark) {
        return input.deletedValues().stream()
                .anyMatch(
                        value -> value.equals(InputMapping.ANY_VALUE) ? !mark.isEmpty() : value.equalsIgnoreCase(mark));
    }

    private static int firstWithValue(InputRow row, List<Integer> candidates, int otherwise) {
        for (int index = 0; index < candidates.size(); index++) {
            if (row.value(candidates.get(index)) != null) {
                return candidates.get(index);
            }
        }
        return otherwise;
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
}
