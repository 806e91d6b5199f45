package dev.hindsight.input.suggest.history;

import dev.hindsight.input.cell.Records;
import dev.hindsight.input.spec.HistoryTableFields;
import dev.hindsight.input.suggest.history.HistoryKeySearch.BusinessKey;
import dev.hindsight.input.suggest.history.ValiditySearch.Validity;
import dev.hindsight.input.suggest.sample.FieldRoles;
import dev.hindsight.input.suggest.sample.FileSample;
import dev.hindsight.input.suggest.sample.KeyCandidates;
import dev.hindsight.input.suggest.sample.RowGroups;
import dev.hindsight.input.suggest.sample.SampledField;
import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.model.value.ColumnType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Decides whether a sample's rows are the versions of a history table, and what becomes of each of its fields. */
public final class HistoryTableSearch {

    /** What the search finds in a history table. */
    public record HistoryTable(FieldRoles roles, SuggestedImport importing) {}

    private final HistoryTableFields names;
    private final boolean byName;
    private final FileSample sample;
    private final SampledTimes starts;
    private final @Nullable SampledTimes ends;
    private final SampledSpans spans;

    /** The fields that are not the table's own bookkeeping by their names. The surrogate key is still among them. */
    private final List<SampledField> rest;

    private final Optional<RowIdentifier> identifier;

    private HistoryTableSearch(Validity validity, FileSample sample) {
        this.names = validity.names();
        this.byName = validity.byName();
        this.sample = sample;
        Map<@Nullable String, SampledField> fields = new HashMap<>();
        sample.fields().forEach(field -> fields.put(field.name(), field));
        SampledField to = fields.get(names.to());
        RowGroups distinctRows = sample.distinctRows();
        this.starts = SampledTimes.of(Objects.requireNonNull(fields.get(names.from())), sample.context());
        this.ends = to == null ? null : SampledTimes.of(to, sample.context());
        this.spans = new SampledSpans(starts, ends, fields.get(names.currentFlag()), distinctRows);
        List<@Nullable String> taken = Arrays.asList(names.from(), names.to(), names.deleted());
        this.rest = sample.fields().stream()
                .filter(field ->
                        !taken.contains(field.name()) && !names.bookkeeping().contains(field.name()))
                .toList();
        this.identifier = RowIdentifier.among(rest, distinctRows.count());
    }

    /** Finds the history table, if the sample is one. Either way, {@code doubts} takes what the sample leaves open. */
    public static Optional<HistoryTable> in(FileSample sample, Consumer<String> doubts) {
        for (Validity validity : ValiditySearch.in(sample)) {
            var search = new HistoryTableSearch(validity, sample);
            Optional<HistoryTable> found = search.identifier
                    .map(RowIdentifier::field)
                    .filter(field -> field.type() == ColumnType.INTEGER && field.anyNotPositive())
                    .map(field -> withoutUnknownMembers(validity, field.name(), sample, doubts))
                    .orElseGet(() -> search.find(doubts));
            if (found.isPresent()) {
                return found;
            }
        }
        return Optional.empty();
    }

    /** An unknown member's blanks would hide the key, and its placeholders would make every column text. */
    private static Optional<HistoryTable> withoutUnknownMembers(
            Validity validity, String identifier, FileSample whole, Consumer<String> doubts) {
        Predicate<Records.Row> isMinusOne = row -> whole.shown(row, identifier).equals("-1");
        FileSample sample = whole.without(isMinusOne.or(row -> SampledField.isNotPositive(whole.shown(row, identifier))
                && row.fields().stream()
                        .anyMatch(field -> !field.equals(validity.names().to())
                                && whole.shown(row, field).isBlank())));
        Optional<HistoryTable> found = new HistoryTableSearch(validity, sample).find(doubts);
        found.map(HistoryTable::roles).ifPresent(roles -> {
            boolean isSurrogate =
                    roles.columns().stream().noneMatch(column -> column.name().equals(identifier));
            Predicate<Records.Row> hasKey = row -> roles.key().stream()
                    .anyMatch(part -> !whole.shown(row, part.name()).isBlank());
            sample.admit(row -> !isSurrogate || (hasKey.test(row) && !isMinusOne.test(row)));
        });
        return found;
    }

    private Optional<HistoryTable> find(Consumer<String> doubts) {
        if (!starts.areTimes()) {
            return Optional.empty();
        }
        RowIdentifier own = identifier.orElse(null);
        BusinessKey other = keysAmong(rest.stream()
                        .filter(field -> own == null || !field.equals(own.field()))
                        .toList())
                .find()
                .orElse(null);
        if (own == null || (other != null && own.isSurrogateBeside(other, names, isFlagged(other)))) {
            return Optional.ofNullable(other).flatMap(key -> tableUnder(key, own, doubts));
        }
        // Contracts follow each other as versions do, but each has an identifier of its own.
        boolean isOwnKey =
                own.isFirst() && own.field().isNamedAsKey() && !names.tool().isKnown();
        HistoryKeySearch keys = keysAmong(rest);
        Optional<BusinessKey> key = isOwnKey ? Optional.of(keys.of(List.of(own.field()))) : keys.find();
        if (byName
                && other != null
                && own.mayBeSurrogateBeside(other)
                && key.filter(found -> found.parts().contains(own.field())).isPresent()) {
            doubts.accept(
                    "Each row is taken for a member. If the rows are versions of %s instead, make that the key, and import them with %s as the surrogate key."
                            .formatted(
                                    SampledField.listed(other.parts()),
                                    Excerpt.quoted(own.field().name())));
        }
        return key.flatMap(found -> tableUnder(found, null, doubts));
    }

    private Optional<HistoryTable> tableUnder(
            BusinessKey key, @Nullable RowIdentifier surrogate, Consumer<String> doubts) {
        if (!showsVersions(key, surrogate)) {
            return Optional.empty();
        }
        var bookkeepingFields = new BookkeepingFields(spans.ofEach(key.members()));
        List<SampledField> columns = new ArrayList<>(rest);
        columns.removeIf(field -> surrogate != null && field.equals(surrogate.field()));
        List<SampledField> bookkeeping = columns.stream()
                .filter(field -> !key.parts().contains(field))
                .filter(field -> bookkeepingFields.marksCurrentRows(field) || bookkeepingFields.numbersVersions(field))
                .toList();
        columns.removeAll(bookkeeping);
        doubtsAbout(key, surrogate).forEach(doubts);
        // The import would refuse each of these fields.
        List<String> ignored = new ArrayList<>();
        if (surrogate != null && surrogate.isHash()) {
            ignored.add(surrogate.field().name());
        }
        ignored.addAll(names.toIgnore());
        bookkeeping.forEach(field -> ignored.add(field.name()));
        return Optional.of(new HistoryTable(
                new FieldRoles(columns, key.parts(), key.caseless(), ignored, names.deleted(), List.of()),
                SuggestedImport.of(names, surrogate, key.succession())));
    }

    private boolean showsVersions(BusinessKey key, @Nullable RowIdentifier surrogate) {
        Succession succession = key.succession();
        boolean certain = names.tool().isKnown()
                || names.currentFlag() != null
                || (surrogate != null && surrogate.name() == RowIdentifier.Name.SURROGATE);
        if (!byName) {
            return succession.isConvincing()
                    || (succession.isTidy()
                            && (certain
                                    || (key.isNamed()
                                            && (surrogate != null || key.parts().contains(rest.get(0))))));
        }
        boolean speaksOfValidity = names.tool() == HistoryTableFields.Tool.BY_HAND && names.to() != null;
        boolean neverClosed = succession.closesNoRow() && (key.isNamed() || surrogate != null);
        int atOnce = succession.simultaneous() + (neverClosed ? 0 : succession.leftOpen());
        return certain || speaksOfValidity || succession.followed() > 2 * atOnce;
    }

    private List<String> doubtsAbout(BusinessKey key, @Nullable RowIdentifier surrogate) {
        List<String> doubts = new ArrayList<>();
        String listed = SampledField.listed(key.parts());
        if (key.succession().leftOpen() > 0) {
            doubts.add(
                    "Several rows of one " + listed
                            + " have no end, and are taken for versions that were never closed. If they are of several members, the key needs a further column.");
        } else if (key.succession().chained() == 0 && !key.isNamed()) {
            doubts.add("No row follows another, so the rows do not show that " + listed + " is the key.");
        } else if (surrogate != null && surrogate.name() == RowIdentifier.Name.ANY) {
            doubts.add(
                    "The rows are taken for versions of %s. If each is a thing of its own, such as a contract, make %s the key."
                            .formatted(listed, Excerpt.quoted(surrogate.field().name())));
        }
        if (starts.field().hasGaps()) {
            doubts.add(
                    "Some rows have no start. The import takes that of a member's first row for 1900-01-01, and refuses any other.");
        }
        starts.doubt().ifPresent(doubts::add);
        Optional.ofNullable(ends).flatMap(SampledTimes::doubt).ifPresent(doubts::add);
        return doubts;
    }

    /** Whether a field marks one row of each member as its current one. */
    private boolean isFlagged(BusinessKey key) {
        Succession succession = key.succession();
        if (names.currentFlag() != null) {
            return succession.merit() > 0;
        }
        return (succession.isTidy() || succession.closesNoRow())
                && rest.stream().anyMatch(new BookkeepingFields(spans.ofEach(key.members()))::marksCurrentRows);
    }

    private HistoryKeySearch keysAmong(List<SampledField> fields) {
        return new HistoryKeySearch(new KeyCandidates(fields, sample.context().limits()), spans);
    }
}
