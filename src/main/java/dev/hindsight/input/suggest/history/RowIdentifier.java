package dev.hindsight.input.suggest.history;

import dev.hindsight.input.spec.HistoryTableFields;
import dev.hindsight.input.suggest.history.HistoryKeySearch.BusinessKey;
import dev.hindsight.input.suggest.sample.RowGroups;
import dev.hindsight.input.suggest.sample.SampledField;
import dev.hindsight.model.value.ColumnType;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A field that differs in every row. It is a history table's surrogate key, or else the key of rows such as contracts. */
record RowIdentifier(SampledField field, Name name, boolean isFirst) {

    /** How strongly a name suggests a surrogate key, the strongest first. */
    enum Name {
        SURROGATE,
        LIKELY,
        ANY
    }

    private static final Pattern LIKELY =
            Pattern.compile("(.*_)?(key|wid|pk)|(.*_)?(dim|row|record|version|history|scd)(_.*)?_id");

    /** With fewer rows than this, a field beyond the second may be unique by chance. */
    private static final int CONVINCING_ROWS = 20;

    private static final int STEM_LENGTH = 3;

    static Optional<RowIdentifier> among(List<SampledField> fields, int distinctRows) {
        return IntStream.range(0, fields.size())
                .mapToObj(place -> at(place, fields.get(place), distinctRows))
                .flatMap(Optional::stream)
                .filter(found -> !found.field.hasGaps()
                        && RowGroups.by(found.field.cells()).count() == distinctRows)
                .min(Comparator.comparing(RowIdentifier::name));
    }

    private static Optional<RowIdentifier> at(int place, SampledField field, int distinctRows) {
        Name name = HistoryTableFields.isNamedAsSurrogateKey(field.name())
                ? Name.SURROGATE
                : LIKELY.matcher(field.words()).matches() ? Name.LIKELY : Name.ANY;
        boolean namedAsKey = name == Name.LIKELY || field.isNamedAsKey();
        boolean plausible = name == Name.SURROGATE
                || (place == 0 && (namedAsKey || field.type() == ColumnType.INTEGER))
                || (namedAsKey && (place == 1 || distinctRows >= CONVINCING_ROWS));
        return plausible ? Optional.of(new RowIdentifier(field, name, place == 0)) : Optional.empty();
    }

    /** Whether its values are no numbers, so that an import cannot keep them as surrogate keys. */
    boolean isHash() {
        return !field.isEmpty() && field.type() != ColumnType.INTEGER;
    }

    /**
     * Whether this field tells versions apart, and not members.
     *
     * @param key the best key among the other fields
     * @param flagged whether a field marks each member's current row
     */
    boolean isSurrogateBeside(BusinessKey key, HistoryTableFields names, boolean flagged) {
        Succession succession = key.succession();
        if (name == Name.SURROGATE || flagged) {
            return true;
        } else if (succession.merit() > 0) {
            boolean idOfVersions = field.words().equals("id") && names.tool() != HistoryTableFields.Tool.UNKNOWN;
            return name == Name.LIKELY || idOfVersions || isOfSameThingAs(key) || succession.isConvincing();
        } else if (field.type() != ColumnType.INTEGER
                || succession.simultaneous() > 0
                || key.parts().stream().noneMatch(SampledField::isNamedAsKey)) {
            return false;
        } else if (succession.leftOpen() > 0) {
            return isOfSameThingAs(key)
                    || (name == Name.LIKELY && !field.words().endsWith("key"));
        }
        return name == Name.LIKELY && (isFirst || isOfSameThingAs(key));
    }

    /** Whether this field could be a surrogate key after all, which the user is then told. */
    boolean mayBeSurrogateBeside(BusinessKey key) {
        return key.succession().merit() > 0
                || (key.succession().closesNoRow() && (key.isNamed() || name == Name.LIKELY));
    }

    /** Whether both names speak of one thing: {@code customer_key} and {@code cust_no} do, and so does any beside {@code id}. */
    private boolean isOfSameThingAs(BusinessKey key) {
        String own = field.words();
        return key.parts().stream()
                .filter(SampledField::isNamedAsKey)
                .map(SampledField::words)
                .anyMatch(other -> other.equals("id")
                        || stem(own).startsWith(stem(other))
                        || stem(other).startsWith(stem(own)));
    }

    /** The first word of three letters or more, since a table's initials may come before it. */
    private static String stem(String words) {
        return Stream.of(words.split("_"))
                .filter(word -> word.length() >= STEM_LENGTH)
                .findFirst()
                .orElse(words);
    }
}
