package dev.hindsight.definition;

import static com.fasterxml.jackson.annotation.JsonFormat.Feature.ACCEPT_SINGLE_VALUE_AS_ARRAY;
import static com.fasterxml.jackson.annotation.JsonFormat.Feature.WRITE_SINGLE_ELEM_ARRAYS_UNWRAPPED;
import static io.swagger.v3.oas.annotations.media.Schema.AccessMode.READ_ONLY;
import static io.swagger.v3.oas.annotations.media.Schema.RequiredMode.REQUIRED;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Effect;
import dev.hindsight.catalog.FollowerEffect;
import dev.hindsight.catalog.MemberCounts;
import dev.hindsight.catalog.VersionCounts;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.Guards;
import dev.hindsight.model.definition.HistoryRules;
import dev.hindsight.model.definition.InputMapping;
import dev.hindsight.model.definition.Presentation;
import dev.hindsight.model.time.Grain;
import io.swagger.v3.oas.annotations.media.Schema;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A definition as clients send it and see it. */
@Schema(name = "Definition", description = "What a dimension is. An answer has the defaults filled in.")
record DefinitionJson(
        @Schema(accessMode = READ_ONLY) String name,
        @Schema(accessMode = READ_ONLY) long revision,

        @Schema(description = "The day before which it has forgotten", accessMode = READ_ONLY)
        @JsonInclude(JsonInclude.Include.NON_NULL)
        @Nullable
        LocalDate horizon,

        @Schema(description = "The names of the business key's columns", requiredMode = REQUIRED)
        @JsonSetter(nulls = Nulls.FAIL)
        List<String> key,

        @Schema(requiredMode = REQUIRED) @JsonSetter(nulls = Nulls.FAIL)
        List<ColumnJson> columns,

        @Schema(description = "Its members' parents, in other dimensions or in this one")
        @JsonInclude(JsonInclude.Include.NON_EMPTY)
        @Nullable
        List<ReferenceJson> references,

        @Schema(description = "The systems that load it, in order of precedence. By default one, named `main`.")
        @Nullable
        List<FeedJson> feeds,

        @Schema(description = "0, 1, 2, 3, 4 or 6: the type of every column that states none. 2 by default.") @Nullable
        Integer scdType,

        @Schema(description = "The resolution of validity. `microsecond` by default.") @Nullable
        Grain grain,

        @Schema(description = "Where days begin, and how a time without an offset is read. UTC by default.") @Nullable
        String timeZone,

        @Schema(description = "The input field that holds a row's own time") @Nullable
        String effectiveColumn,

        @Schema(
                implementation = Object.class,
                description =
                        "The input field whose number puts a member's rows in order, or a list of fields that are compared in turn")
        @JsonFormat(with = {ACCEPT_SINGLE_VALUE_AS_ARRAY, WRITE_SINGLE_ELEM_ARRAYS_UNWRAPPED})
        @Nullable
        List<String> sequenceColumn,

        @Schema(description = "The input field that marks a row as a delete") @Nullable
        String deletedColumn,

        @Schema(
                description =
                        "The values of `deletedColumn` that mean delete, or `*` for any. By default, any true boolean.")
        @Nullable
        List<String> deletedValues,

        @Schema(
                description =
                        "The values of `deletedColumn` whose rows say nothing, such as a change log's before-images")
        @Nullable
        List<String> skippedValues,

        @Schema(description = "Input fields to drop") @Nullable
        List<String> ignoredColumns,

        @Schema(description = "Load parameters that apply unless a request gives its own") @Nullable
        Map<String, Object> loadDefaults,

        @Schema(description = "`close`, the default, ends the version. `flag` leaves it open and marks it.")
        HistoryRules.@Nullable OnDelete onDelete,

        @Schema(description = "The date from which each member's first version counts") @Nullable
        LocalDate firstVersionFrom,

        @Schema(
                description =
                        "An ISO period, such as `P7Y`. Each day, what held only before then is forgotten for good.")
        @JsonInclude(JsonInclude.Include.NON_NULL)
        @Nullable
        String retention,

        @Schema(description = "What an open version shows as its end: 9999-12-31 by default, and may be null") @Nullable
        LocalDate endOfTime,

        @Schema(description = "`inclusive` shows each end one grain earlier")
        Presentation.@Nullable ValidTo validTo,

        @Schema(description = "Of full loads with one time, the last counts or, with `ignore`, the first")
        Guards.@Nullable RepeatedSnapshot repeatedSnapshot,

        @Schema(description = "The share of living members that a full load may lack. 25 by default.") @Nullable
        BigDecimal maxDeletePercent,

        @Schema(description = "The share of living members that a full load may change. 100 by default.") @Nullable
        BigDecimal maxUpdatePercent,

        @Schema(
                description =
                        "An ISO duration, such as `PT36H`. A feed with no load for so recent a time is `stale` in the status.")
        @JsonInclude(JsonInclude.Include.NON_NULL)
        @Nullable
        String staleAfter,

        @Nullable String description,

        @Schema(description = "Other names for the generated columns in CSV and SQL") @Nullable
        Map<String, String> systemColumns,

        @Schema(description = "What a redefinition did, or would do", accessMode = READ_ONLY)
        @JsonInclude(JsonInclude.Include.NON_NULL)
        @Nullable
        MemberCounts members,

        @Schema(accessMode = READ_ONLY) @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
        VersionCounts versions,

        @Schema(description = "The other dimensions that changed with it, or would", accessMode = READ_ONLY)
        @JsonInclude(JsonInclude.Include.NON_NULL)
        @Nullable
        List<FollowerEffect> followers,

        @Schema(description = "What makes it need `allowLoss`", accessMode = READ_ONLY)
        @JsonInclude(JsonInclude.Include.NON_EMPTY)
        @Nullable
        List<String> losses,

        @Schema(
                description = "How many surrogate keys it retires or gives other values, in its followers too",
                accessMode = READ_ONLY)
        @JsonInclude(JsonInclude.Include.NON_NULL)
        @Nullable
        Long lostKeys,

        @Schema(description = "What a dry run would rename", accessMode = READ_ONLY)
        @JsonInclude(JsonInclude.Include.NON_NULL)
        @Nullable
        NewNames renames,

        @Schema(
                description =
                        "Of a dry run: for each renamed column, its old name, if a field of that name would match nothing",
                accessMode = READ_ONLY)
        @JsonInclude(JsonInclude.Include.NON_EMPTY)
        @Nullable
        Map<String, String> suggestedAliases) {

    @Schema(description = "The new names, by the old ones")
    record NewNames(Map<String, String> columns, Map<String, String> feeds) {}

    /** What a redefinition did, or would do. */
    record Outcome(Effect effect, List<FollowerEffect> followers, List<String> losses, long lostKeys) {
        static final Outcome NONE = new Outcome(Effect.NONE, List.of(), List.of(), 0);
    }

    /** What an answer or a suggestion has beyond the definition. It may be sent back, to no effect. */
    static final List<String> ANSWER_ONLY = List.of(
            "name",
            "revision",
            "horizon",
            "members",
            "versions",
            "followers",
            "losses",
            "lostKeys",
            "renames",
            "suggestedAliases",
            "import",
            "doubts");

    static DefinitionJson of(Dimension dimension) {
        return of(dimension.name(), dimension.revision(), dimension.horizonDay(), dimension.definition(), null, null);
    }

    static DefinitionJson of(
            String name,
            long revision,
            @Nullable LocalDate horizon,
            Definition definition,
            @Nullable Outcome outcome,
            @Nullable DefinitionChange planned) {
        HistoryRules rules = definition.rules();
        InputMapping input = definition.input();
        Guards guards = definition.guards();
        Presentation presentation = definition.presentation();
        return new DefinitionJson(
                name,
                revision,
                horizon,
                definition.key(),
                definition.columns().stream().map(ColumnJson::of).toList(),
                definition.references().stream()
                        .map(reference -> ReferenceJson.of(reference, name))
                        .toList(),
                definition.feeds().stream().map(FeedJson::of).toList(),
                rules.scdType().number(),
                rules.grain(),
                rules.timeZone().getId(),
                input.effectiveColumn(),
                input.sequenceColumns().isEmpty() ? null : input.sequenceColumns(),
                input.deletedColumn(),
                input.deletedValues(),
                input.skippedValues(),
                input.ignoredColumns(),
                input.loadDefaults(),
                rules.onDelete(),
                rules.firstVersionFrom(),
                rules.retention() == null ? null : rules.retention().period(),
                presentation.endOfTime(),
                presentation.validTo(),
                guards.repeatedSnapshot(),
                guards.maxDeletePercent(),
                guards.maxUpdatePercent(),
                guards.staleAfter() == null ? null : guards.staleAfter().duration(),
                presentation.description(),
                presentation.systemColumns(),
                outcome == null ? null : outcome.effect().members(),
                outcome == null ? null : outcome.effect().versions(),
                outcome == null ? null : outcome.followers(),
                outcome == null ? null : outcome.losses(),
                outcome == null ? null : outcome.lostKeys(),
                planned == null ? null : planned.renames(),
                planned == null ? null : planned.suggestedAliases());
    }
}
