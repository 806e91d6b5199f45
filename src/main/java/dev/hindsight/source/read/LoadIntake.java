package dev.hindsight.source.read;

import dev.hindsight.input.rows.InputRow;
import dev.hindsight.input.rows.NativeRows;
import dev.hindsight.input.spec.FieldMatcher;
import dev.hindsight.input.spec.FieldSpec;
import dev.hindsight.input.spec.ReadOptions;
import dev.hindsight.input.spec.RowSpec;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.FieldNames;
import dev.hindsight.model.definition.InputMapping;
import dev.hindsight.model.definition.KeyCodec;
import dev.hindsight.model.time.When;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.remote.read.ResultField;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The load's side of a run: what each of a source's fields is to the load, and where the rows go. */
public final class LoadIntake {

    private final RowSpec spec;
    private final InputMapping mapping;
    private final ReadOptions options;
    private final NativeRows natives;
    private final Consumer<InputRow> load;
    private final FieldMatcher matcher;

    public LoadIntake(
            RowSpec spec, InputMapping mapping, ReadOptions options, NativeRows natives, Consumer<InputRow> load) {
        this.spec = spec;
        this.mapping = mapping;
        this.options = options;
        this.natives = natives;
        this.load = load;
        matcher = new FieldMatcher(spec);
    }

    /** Types rows that have one cell for each of these names. */
    NativeRows.Batch start(List<String> names) {
        return natives.start(spec, names, options);
    }

    void accept(InputRow row) {
        load.accept(row);
    }

    BitSet unusedAmong(List<String> names) {
        return matcher.unusedAmong(names);
    }

    /** Finds the member that a row is about. A row whose key is blank or unreadable has none. */
    public Function<InputRow, Optional<MemberKey>> members(Definition definition) {
        var codec = new KeyCodec(definition);
        List<String> wanted = spec.wanted().stream().map(FieldSpec::name).toList();
        List<Integer> parts = definition.key().stream().map(wanted::indexOf).toList();
        return row -> {
            List<@Nullable Object> values = new ArrayList<>();
            parts.forEach(part -> values.add(row.value(part)));
            return Optional.ofNullable(codec.memberOf(values));
        };
    }

    /** Whether the load takes any value from the field. */
    public boolean isUsed(ResultField field) {
        return fills(field, any -> true);
    }

    public boolean isKey(ResultField field) {
        return fills(field, FieldSpec::key);
    }

    public boolean isEnd(ResultField field) {
        return fills(field, wanted -> wanted.role() == FieldSpec.Role.END);
    }

    /** Whether a row with these fields tells its place in its member's history, by a time or a sequence. */
    public boolean rowsPlaceThemselves(List<ResultField> fields) {
        return timeField(fields).isPresent() || !sequenceParts(fields).isEmpty();
    }

    /** The field that gives rows their own time. */
    public Optional<ResultField> timeField(List<ResultField> fields) {
        return find(FieldNames.EFFECTIVE_AT, fields)
                .or(() -> Optional.ofNullable(mapping.effectiveColumn()).flatMap(name -> find(name, fields)));
    }

    /** The time that a row gives itself. */
    public Optional<When> ownTime(InputRow row) {
        return IntStream.range(0, spec.wanted().size())
                .filter(field -> spec.wanted().get(field).role() != FieldSpec.Role.END)
                .mapToObj(row::value)
                .filter(When.class::isInstance)
                .map(When.class::cast)
                .findFirst();
    }

    /** The fields that make up a row's sequence, in order. */
    List<ResultField> sequenceParts(List<ResultField> fields) {
        return find(FieldNames.SEQUENCE, fields)
                .map(List::of)
                .orElseGet(() -> mapping.sequenceColumns().stream()
                        .flatMap(name -> find(name, fields).stream())
                        .toList());
    }

    Optional<ResultField> find(String wantedName, List<ResultField> fields) {
        return fields.stream()
                .filter(field -> fills(field, wanted -> wanted.name().equals(wantedName)))
                .findFirst();
    }

    private boolean fills(ResultField field, Predicate<FieldSpec> test) {
        return matcher.match(field.name()).positions().stream()
                .map(spec.wanted()::get)
                .anyMatch(test);
    }
}
