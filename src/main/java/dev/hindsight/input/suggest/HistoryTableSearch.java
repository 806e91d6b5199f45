package dev.hindsight.input.suggest;

import dev.hindsight.input.HistoryTableFields;
import dev.hindsight.model.ColumnType;
import dev.hindsight.model.FieldNames;
import dev.hindsight.platform.Limits;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Decides whether a sample's rows are the versions of a history table, and finds the key of its members. */
final class HistoryTableSearch {

    /** Names that a surrogate key may have, but that prove nothing. */
    private static final Pattern MAYBE_SURROGATE =
            Pattern.compile("id|(.*_)?(key|wid)|(.*_)?(dim|row|record|version|history|scd)(_.*)?_id");

    private final HistoryTableFields names;
    private final SampledSpans spans;
    private final int distinctRows;
    private final Limits limits;

    /** The fields that are not the table's own bookkeeping. The surrogate key is still among them. */
    private final List<SampledField> rest;

    private HistoryTableSearch(HistoryTableFields names, SampledSpans spans, int distinctRows, FileSample sample) {
        this.names = names;
        this.spans = spans;
        this.distinctRows = distinctRows;
        this.limits = sample.context().limits();
        List<@Nullable String> taken = Arrays.asList(names.from(), names.to(), names.deleted());
        this.rest = sample.fields().stream()
                .filter(field ->
                        !taken.contains(field.name()) && !names.bookkeeping().contains(field.name()))
                .toList();
    }

    static Optional<FieldRoles> in(FileSample sample) {
        Map<String, SampledField> fields = new LinkedHashMap<>();
        sample.fields().forEach(field -> fields.put(field.name(), field));
        return HistoryTableFields.among(List.copyOf(fields.keySet())).flatMap(names -> {
            RowGroups rows = RowGroups.byAll(sample.fields().stream()
                    .map(field -> RowGroups.by(field.cells()))
                    .toList());
            SampledField from = Objects.requireNonNull(fields.get(names.from()));
            return SampledSpans.of(from, fields.get(names.to()), rows, sample.context())
                    .flatMap(spans -> new HistoryTableSearch(names, spans, rows.count(), sample).roles());
        });
    }

    /** The likely surrogate key of a history table with these fields, before any value is known. */
    static Optional<String> surrogateKeyAmong(List<String> fields) {
        return HistoryTableFields.among(fields)
                .flatMap(names -> Optional.ofNullable(names.surrogateKey())
                        .or(() -> Optional.of(fields.get(0))
                                .filter(first -> FieldNames.normalize(first).endsWith("key"))));
    }

    private Optional<FieldRoles> roles() {
        SampledField surrogate = surrogateKey().orElse(null);
        List<SampledField> columns =
                rest.stream().filter(field -> !field.equals(surrogate)).toList();
        var candidates = new KeyCandidates(columns, limits);
        boolean certain = names.tool().isKnown()
                || names.currentFlag() != null
                || (surrogate != null && surrogate.name().equals(names.surrogateKey()));
        // Contracts follow each other as versions do, but each has an identifier of its own.
        Optional<List<SampledField>> ownKey = columns.stream()
                .limit(1)
                .filter(first -> !certain && first.isNamedAsKey() && isUnique(first))
                .map(List::of)
                .findFirst();
        List<SampledField> key = ownKey.or(() -> keyOfMembers(candidates)).orElse(List.of());
        if (key.isEmpty()) {
            return Optional.empty();
        }
        List<SampledField> caseless = key.stream()
                .filter(part -> succession(candidates, key, List.of(part)).merit()
                        > succession(candidates, key, List.of()).merit())
                .toList();
        SampledSpans.Succession succession = succession(candidates, key, caseless);
        boolean speaksOfValidity = names.tool() == HistoryTableFields.Tool.BY_HAND && names.to() != null;
        boolean hasVersions = succession.followed() > 2 * succession.simultaneous();
        if (!certain && !speaksOfValidity && !hasVersions) {
            return Optional.empty();
        }
        var advice = new ImportAdvice(names, surrogate, succession);
        return Optional.of(new FieldRoles(
                columns, key, caseless, advice.ignored(), names.deleted(), List.of(), advice.suggestion()));
    }

    /** It differs in every row. If its name proves nothing, it is a number, and the members have another key. */
    private Optional<SampledField> surrogateKey() {
        Optional<SampledField> named = rest.stream()
                .filter(field -> field.name().equals(names.surrogateKey()) && isUnique(field))
                .findFirst();
        return named.or(() -> rest.stream()
                .limit(1)
                .filter(first -> MAYBE_SURROGATE.matcher(first.words()).matches())
                .filter(first -> first.type() == ColumnType.INTEGER && isUnique(first))
                .filter(this::standsBesideAnotherKey)
                .findFirst());
    }

    private boolean standsBesideAnotherKey(SampledField first) {
        boolean bareId = first.words().equals("id");
        if (bareId && names.tool() == HistoryTableFields.Tool.UNKNOWN && names.currentFlag() == null) {
            return false;
        }
        var others = new KeyCandidates(rest.subList(1, rest.size()), limits);
        return keyOfMembers(others)
                .filter(key -> {
                    SampledSpans.Succession succession = succession(others, key, List.of());
                    boolean named = !bareId && key.stream().anyMatch(SampledField::isNamedAsKey);
                    return succession.merit() > 0 || (named && succession.simultaneous() == 0);
                })
                .isPresent();
    }

    /** Of the keys with the most merit, the smallest and likeliest. */
    private Optional<List<SampledField>> keyOfMembers(KeyCandidates candidates) {
        return KeyCandidates.combinationsOf(candidates.that(field -> true))
                .map(key ->
                        Map.entry(key, succession(candidates, key, List.of()).merit()))
                .reduce((best, other) -> other.getValue() > best.getValue() ? other : best)
                .map(Map.Entry::getKey);
    }

    private SampledSpans.Succession succession(
            KeyCandidates candidates, List<SampledField> key, List<SampledField> caseless) {
        return spans.under(RowGroups.byAll(key.stream()
                .map(part -> caseless.contains(part)
                        ? LetterCases.ignoring(part)
                        : candidates.valuesOf(List.of(part)).get(0))
                .toList()));
    }

    private boolean isUnique(SampledField field) {
        return !field.hasGaps() && RowGroups.by(field.cells()).count() == distinctRows;
    }
}
