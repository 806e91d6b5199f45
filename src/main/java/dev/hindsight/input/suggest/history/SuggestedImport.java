package dev.hindsight.input.suggest.history;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.hindsight.input.spec.HistoryTableFields;
import dev.hindsight.model.problem.Excerpt;
import io.swagger.v3.oas.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** How to import a history table. */
public record SuggestedImport(Parameters parameters, String advice) {

    /** The parameters of the load. One that the sample does not settle is left out. */
    @Schema(name = "SuggestedImportParameters")
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Parameters(
            String mode,
            String fromColumn,
            @Nullable String toColumn,
            @Nullable String surrogateKeyColumn,
            @Nullable Boolean toInclusive) {}

    /** @param surrogate the field that tells the table's rows apart, which need not be a number */
    static SuggestedImport of(HistoryTableFields names, @Nullable RowIdentifier surrogate, Succession succession) {
        String numericKey = surrogate == null || surrogate.isHash()
                ? null
                : surrogate.field().name();
        String hash = surrogate == null ? names.hashKey() : surrogate.field().name();
        String advice = "The rows are the versions of a history table. Check the key, declare this"
                + " definition, and send the table as its first load with these parameters, with dryRun=true at first.";
        if (numericKey == null && hash != null) {
            advice += " " + Excerpt.quoted(hash)
                    + " is not a number, so it cannot be kept as the surrogate key, and versions get new keys. If"
                    + " facts hold it, give them their new keys with a lookup, by business key and time.";
        } else if (numericKey == null) {
            advice +=
                    " Versions get new keys. If facts hold keys of this table, name their field as surrogateKeyColumn.";
        }
        if (succession.overlapping() + succession.leftOpen() + succession.simultaneous() > 0) {
            advice += " Some rows reach into their member's next one. If the key is right, add overlaps=trim.";
        }
        return new SuggestedImport(
                new Parameters("import", names.from(), names.to(), numericKey, toInclusive(names, succession)), advice);
    }

    /** Gives null where the sample does not tell, so that the import itself checks the whole table. */
    private static @Nullable Boolean toInclusive(HistoryTableFields names, Succession succession) {
        if (names.to() == null) {
            return null;
        } else if (succession.inclusive() != succession.exclusive()) {
            return succession.inclusive() > succession.exclusive();
        }
        return names.tool().isKnown() ? Boolean.valueOf(names.endsInclusively()) : null;
    }
}
