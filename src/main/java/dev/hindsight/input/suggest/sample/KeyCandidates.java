package dev.hindsight.input.suggest.sample;

import dev.hindsight.input.spec.HistoryTableFields;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.platform.Limits;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The fields that could be part of a key, and their combinations, the likeliest first. */
public final class KeyCandidates {

    private static final int COMBINED_FIELDS = 8;
    private static final int COMBINED_AT_ONCE = 3;

    private final List<SampledField> fields;
    private final List<SampledField> likeliestFirst;
    private final Map<SampledField, RowGroups> values = new HashMap<>();

    public KeyCandidates(List<SampledField> fields, Limits limits) {
        this.fields = fields;
        fields.forEach(field -> values.put(field, RowGroups.by(field.cells())));
        this.likeliestFirst = fields.stream()
                .filter(field -> field.type() != ColumnType.JSON && !(field.isEmpty() && field.hasGaps()))
                .filter(field -> field.longest() <= limits.keySize().toBytes() / 4)
                .sorted(Comparator.comparing(SampledField::hasGaps).thenComparing(this::unlikeliness))
                .toList();
    }

    /** All fields, in the file's order, whether they are candidates or not. */
    public List<SampledField> fields() {
        return fields;
    }

    public List<SampledField> that(Predicate<SampledField> wanted) {
        return likeliestFirst.stream().filter(wanted).toList();
    }

    public boolean contains(SampledField field) {
        return likeliestFirst.contains(field);
    }

    public List<RowGroups> valuesOf(List<SampledField> key) {
        return key.stream()
                .map(field -> Objects.requireNonNull(values.get(field)))
                .toList();
    }

    /** Lists the keys to try: each field alone, and then pairs and triples of the first few fields. */
    public static Stream<List<SampledField>> combinationsOf(List<SampledField> among) {
        List<SampledField> first = among.subList(0, Math.min(among.size(), COMBINED_FIELDS));
        return IntStream.rangeClosed(1, COMBINED_AT_ONCE)
                .boxed()
                .flatMap(size -> choose(size, size == 1 ? among : first))
                .filter(KeyCandidates::alwaysHasAValue);
    }

    public static boolean alwaysHasAValue(List<SampledField> key) {
        return key.stream().anyMatch(field -> !field.hasGaps());
    }

    private static Stream<List<SampledField>> choose(int size, List<SampledField> among) {
        if (size == 0) {
            return Stream.of(List.of());
        }
        return IntStream.range(0, among.size())
                .boxed()
                .flatMap(i -> choose(size - 1, among.subList(i + 1, among.size()))
                        .map(rest -> Stream.concat(Stream.of(among.get(i)), rest.stream())
                                .toList()));
    }

    private int unlikeliness(SampledField field) {
        if (field.words().equals("id")) {
            return 0;
        }
        boolean leads = field.equals(fields.get(0)) && !HistoryTableFields.isNamedAsSurrogateKey(field.name());
        return leads || field.isNamedAsKey() ? 1 : 2;
    }
}
