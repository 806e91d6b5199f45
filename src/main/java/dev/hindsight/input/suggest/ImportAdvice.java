package dev.hindsight.input.suggest;

import dev.hindsight.input.HistoryTableFields;
import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.model.value.ColumnType;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How to import a history table.
 *
 * @param surrogate the field that tells its rows apart, which need not be a number
 */
record ImportAdvice(HistoryTableFields names, @Nullable SampledField surrogate, Succession succession) {

    Suggestion.Import suggestion() {
        String numericKey = surrogate == null || hasHashedSurrogate() ? null : surrogate.name();
        var advice = new StringBuilder(
                "The rows are the versions of a history table. Check the key, declare this"
                        + " definition, and send the table as its first load with these parameters, with dryRun=true at first.");
        String hash = surrogate != null && hasHashedSurrogate() ? surrogate.name() : names.hashKey();
        if (numericKey == null && hash != null) {
            advice.append(" ")
                    .append(Excerpt.quoted(hash))
                    .append(" is not a number, so it cannot be kept as the surrogate key, and versions get new keys. If"
                            + " facts hold it, give them their new keys with a lookup, by business key and time.");
        } else if (numericKey == null) {
            advice.append(
                    " Versions get new keys. If facts hold keys of this table, name their field as surrogateKeyColumn.");
        }
        if (succession.overlapping() + succession.leftOpen() + succession.simultaneous() > 0) {
            advice.append(" Some rows reach into their member's next one. If the key is right, add overlaps=trim.");
        }
        return new Suggestion.Import(
                new Suggestion.Parameters("import", names.from(), names.to(), numericKey, toInclusive()),
                advice.toString());
    }

    /** The fields that the import would otherwise refuse. */
    List<String> ignored() {
        return surrogate != null && hasHashedSurrogate()
                ? Stream.concat(Stream.of(surrogate.name()), names.toIgnore().stream())
                        .toList()
                : names.toIgnore();
    }

    private boolean hasHashedSurrogate() {
        return surrogate != null && !surrogate.isEmpty() && surrogate.type() != ColumnType.INTEGER;
    }

    /** Null where the sample does not tell, so that the import itself checks the whole table. */
    private @Nullable Boolean toInclusive() {
        if (names.to() == null) {
            return null;
        } else if (succession.inclusive() != succession.exclusive()) {
            return succession.inclusive() > succession.exclusive();
        }
        return names.tool().isKnown() ? Boolean.valueOf(names.endsInclusively()) : null;
    }
}
