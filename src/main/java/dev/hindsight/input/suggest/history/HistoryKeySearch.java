package dev.hindsight.input.suggest.history;

import dev.hindsight.input.suggest.sample.KeyCandidates;
import dev.hindsight.input.suggest.sample.LetterCases;
import dev.hindsight.input.suggest.sample.RowGroups;
import dev.hindsight.input.suggest.sample.SampledField;
import java.util.List;
import java.util.Optional;

/** Finds the key under which a history table's rows follow one another. */
final class HistoryKeySearch {

    /** @param caseless the parts whose letter case does not matter */
    record BusinessKey(
            List<SampledField> parts, List<SampledField> caseless, RowGroups members, Succession succession) {

        boolean isNamed() {
            return parts.stream().allMatch(SampledField::isNamedAsKey);
        }
    }

    private final KeyCandidates candidates;
    private final SampledSpans spans;

    HistoryKeySearch(KeyCandidates candidates, SampledSpans spans) {
        this.candidates = candidates;
        this.spans = spans;
    }

    /** Finds the smallest and likeliest of the keys that have the highest {@linkplain Succession#merit merit}. */
    Optional<BusinessKey> find() {
        List<BusinessKey> keys = KeyCandidates.combinationsOf(candidates.that(field -> true))
                .map(parts -> key(parts, List.of()))
                .toList();
        int merit =
                keys.stream().mapToInt(key -> key.succession().merit()).max().orElse(0);
        List<BusinessKey> best =
                keys.stream().filter(key -> key.succession().merit() == merit).toList();
        return best.stream()
                .findFirst()
                .map(likeliest -> best.stream()
                        .filter(key -> explainsOpenRows(key, likeliest))
                        .findFirst()
                        .orElse(likeliest))
                .map(key -> of(key.parts()));
    }

    BusinessKey of(List<SampledField> parts) {
        int merit = key(parts, List.of()).succession().merit();
        return key(
                parts,
                parts.stream()
                        .filter(part -> key(parts, List.of(part)).succession().merit() > merit)
                        .toList());
    }

    /**
     * Several open rows are of several members if the table closes its old rows. If it never does, any attribute that
     * changed would tell them apart too, so then the fields must look like a key.
     */
    private boolean explainsOpenRows(BusinessKey key, BusinessKey likeliest) {
        if (likeliest.succession().leftOpen() == 0 || key.succession().leftOpen() > 0) {
            return false;
        } else if (key.succession().chained() > 0) {
            return true;
        }
        // In a key of several leading fields, such as a store and a product, each part repeats by itself.
        boolean leading = key.parts().size() > 1
                && key.parts()
                        .containsAll(candidates.fields().subList(0, key.parts().size()))
                && key.parts().stream()
                        .allMatch(part ->
                                key(List.of(part), List.of()).succession().followed() > 0);
        return key.isNamed() && (leading || (key.parts().size() == 1 && !likeliest.isNamed()));
    }

    private BusinessKey key(List<SampledField> parts, List<SampledField> caseless) {
        RowGroups members = RowGroups.byAll(parts.stream()
                .map(part -> caseless.contains(part)
                        ? LetterCases.ignoring(part)
                        : candidates.valuesOf(List.of(part)).get(0))
                .toList());
        return new BusinessKey(parts, caseless, members, spans.under(members));
    }
}
