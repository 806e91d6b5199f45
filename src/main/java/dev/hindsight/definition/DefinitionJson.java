package dev.hindsight.definition;

import static io.swagger.v3.oas.annotations.media.Schema.AccessMode.READ_ONLY;
import static io.swagger.v3.oas.annotations.media.Schema.RequiredMode.REQUIRED;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Effect;
import dev.hindsight.catalog.MemberCounts;
import dev.hindsight.catalog.VersionCounts;
import dev.hindsight.model.Column;
import dev.hindsight.model.ColumnType;
import dev.hindsight.model.Definition;
import dev.hindsight.model.Grain;
import dev.hindsight.model.ScdType;
import io.swagger.v3.oas.annotations.media.Schema;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A definition as clients see it. {@link DefinitionReader} reads the same fields. */
@Schema(name = "Definition", description = "What a dimension is. An answer has the defaults filled in.")
record DefinitionJson(
        @Schema(accessMode = READ_ONLY) String name,
        @Schema(accessMode = READ_ONLY) long revision,

        @Schema(description = "The names of the business key's columns", requiredMode = REQUIRED)
        List<String> key,

        @Schema(requiredMode = REQUIRED) List<ColumnJson> columns,

        @Schema(description = "0, 1, 2, 3, 4 or 6: the type of every column that states none. 2 by default.")
        int scdType,

        @Schema(description = "The resolution of validity. `microsecond` by default.")
        Grain grain,

        @Schema(description = "Where days begin, and how a time without an offset is read. UTC by default.")
        String timeZone,

        @Schema(description = "The input field that holds a row's own time") @Nullable
        String effectiveColumn,

        @Schema(description = "The input field that marks a row as a delete") @Nullable
        String deletedColumn,

        @Schema(description = "The values of `deletedColumn` that mean delete. By default, any true boolean.")
        List<String> deletedValues,

        @Schema(description = "Input fields to drop") List<String> ignoredColumns,

        @Schema(description = "`close`, the default, ends the version. `flag` leaves it open and marks it.")
        Definition.OnDelete onDelete,

        @Schema(description = "The date from which each member's first version counts") @Nullable
        LocalDate firstVersionFrom,

        @Schema(description = "What an open version shows as its end: 9999-12-31 by default, and may be null") @Nullable
        LocalDate endOfTime,

        @Schema(description = "`inclusive` shows each end one grain earlier")
        Definition.ValidTo validTo,

        @Schema(description = "Of full loads with one time, the last counts or, with `ignore`, the first")
        Definition.RepeatedSnapshot repeatedSnapshot,

        @Schema(description = "The share of living members that a full load may lack. 25 by default.")
        BigDecimal maxDeletePercent,

        @Nullable String description,

        @Schema(description = "Other names for the generated columns in CSV and SQL")
        Map<String, String> systemColumns,

        @Schema(description = "What a redefinition did, or would do", accessMode = READ_ONLY)
        @JsonInclude(JsonInclude.Include.NON_NULL)
        @Nullable
        MemberCounts members,

        @Schema(accessMode = READ_ONLY) @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
        VersionCounts versions,

        @Schema(description = "What makes it need `allowLoss`", accessMode = READ_ONLY)
        @JsonInclude(JsonInclude.Include.NON_EMPTY)
        @Nullable
        List<String> losses) {

    @Schema(name = "Column")
    @JsonInclude(JsonInclude.Include.NON_NULL)
    record ColumnJson(
            @Schema(requiredMode = REQUIRED) String name,
            @Schema(description = "`text` by default") ColumnType type,

            @Schema(description = "0, 1, 2, 3 or 6. The dimension's by default.") @Nullable
            Integer scdType,

            @Schema(description = "Replace a member's leading nulls by its first value")
            boolean backfill,

            @Schema(description = "Other names of the input field")
            List<String> aliases,

            @Nullable String description,

            @Schema(description = "The column's name until now. Harmless to leave in.") @Nullable
            String renamedFrom) {

        static ColumnJson of(Column column) {
            ScdType type = column.scdType();
            return new ColumnJson(
                    column.name(),
                    column.type(),
                    type == null ? null : type.number(),
                    column.backfill(),
                    column.aliases(),
                    column.description(),
                    null);
        }
    }

    static DefinitionJson of(Dimension dimension) {
        return of(dimension.name(), dimension.revision(), dimension.definition(), null, List.of());
    }

    static DefinitionJson of(
            String name, long revision, Definition definition, @Nullable Effect effect, List<String> losses) {
        return new DefinitionJson(
                name,
                revision,
                definition.key(),
                definition.columns().stream().map(ColumnJson::of).toList(),
                definition.scdType().number(),
                definition.grain(),
                definition.timeZone().getId(),
                definition.effectiveColumn(),
                definition.deletedColumn(),
                definition.deletedValues(),
                definition.ignoredColumns(),
                definition.onDelete(),
                definition.firstVersionFrom(),
                definition.endOfTime(),
                definition.validTo(),
                definition.repeatedSnapshot(),
                definition.maxDeletePercent(),
                definition.description(),
                definition.systemColumns(),
                effect == null ? null : effect.members(),
                effect == null ? null : effect.versions(),
                losses);
    }
}
