package dev.hindsight.source.declared;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.hindsight.input.spec.RowSpec;
import dev.hindsight.load.options.LoadOptions;
import dev.hindsight.model.LoadMode;
import dev.hindsight.model.Spelling;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.remote.DatabaseKind;
import dev.hindsight.remote.TableName;
import dev.hindsight.remote.read.SelectStatement;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The fields that are named as in {@link LoadOptions} go into each of the source's loads. */
@Schema(description = "Where a feed's loads are pulled from")
public record SourceDefinition(
        @Schema(description = "An id from the server's configuration", example = "erp")
        @JsonProperty(required = true)
        @JsonSetter(nulls = Nulls.FAIL)
        String connection,

        @Schema(description = "A table or view, spelt as its catalog spells it", example = "sales.customer") @Nullable
        String table,

        @Schema(description = "In place of `table`: a SELECT, which can use `:businessDate`") @Nullable
        String query,

        @Schema(description = "`incremental` by default") @Nullable
        LoadMode mode,

        @Nullable SyncFlag syncFlag,
        @Nullable Watermark watermark,

        @Schema(description = "Six-field cron, in the dimension's time zone", example = "0 0 2 * * *") @Nullable
        String schedule,

        @Schema(description = "Days from a run to its business date: -1 is yesterday") @Nullable
        Integer businessDateOffset,

        @Schema(description = AS_FOR_A_LOAD) LoadOptions.@Nullable Duplicates duplicates,
        @Schema(description = AS_FOR_A_LOAD) RowSpec.@Nullable UnknownFields unknown,
        @Schema(description = AS_FOR_A_LOAD) LoadOptions.@Nullable Missing missing,
        @Schema(description = AS_FOR_A_LOAD) LoadOptions.@Nullable Nulls nulls,
        @Schema(description = AS_FOR_A_LOAD) @Nullable Integer maxRejects,
        @Schema(description = AS_FOR_A_LOAD) @Nullable String fromColumn,
        @Schema(description = AS_FOR_A_LOAD) @Nullable String keyColumns,
        @Schema(description = AS_FOR_A_LOAD) @Nullable String intoColumns,
        @Schema(description = AS_FOR_A_LOAD) @Nullable String toColumn,
        @Schema(description = AS_FOR_A_LOAD) @Nullable String surrogateKeyColumn,
        @Schema(description = AS_FOR_A_LOAD) @Nullable Boolean toInclusive,
        @Schema(description = AS_FOR_A_LOAD) @Nullable String openEnd,
        @Schema(description = AS_FOR_A_LOAD) LoadOptions.@Nullable Overlaps overlaps) {

    private static final String AS_FOR_A_LOAD = "As the parameter of a load";
    private static final int EARLIEST_OFFSET = -3660;

    public SourceDefinition {
        mode = Objects.requireNonNullElse(mode, LoadMode.INCREMENTAL);
    }

    /** Refuses what can be seen to be wrong without asking the source, which may be down. */
    public void check(DatabaseKind database) {
        require((table == null) != (query == null), "A source needs either table or query, and not both.");
        if (table != null) {
            TableName.parse(table);
        }
        if (query != null) {
            SelectStatement.parse(query, database);
        }
        require(
                businessDateOffset == null || (businessDateOffset >= EARLIEST_OFFSET && businessDateOffset <= 1),
                "businessDateOffset must be from " + EARLIEST_OFFSET + " to 1. Yesterday is -1.");
        require(
                syncFlag == null || watermark == null,
                "syncFlag and watermark each choose the rows to read. Keep one of them.");
        if (syncFlag != null) {
            require(
                    table != null,
                    "syncFlag needs a table, in which to set the flags. For a query, make an updatable view.");
            requireUnreadMembersStay("syncFlag");
            syncFlag.check();
        }
        if (watermark != null) {
            requireUnreadMembersStay("watermark");
            require(
                    mode != LoadMode.IMPORT,
                    "With watermark a version could be read without the next one, and its end would delete the member."
                            + " Import the table once without watermark, and then set mode to incremental.");
            require(
                    mode != LoadMode.CORRECTION,
                    "With watermark some rows are read again, and such a correction would undo later ones. Use"
                            + " syncFlag instead.");
            watermark.check();
        }
    }

    /** Whether it only takes its feed's place, since its loads belong to no feed. */
    public boolean pullsMerges() {
        return mode == LoadMode.MERGE;
    }

    boolean readsByDate(DatabaseKind database) {
        return query != null && SelectStatement.parse(query, database).dateParameters() > 0;
    }

    public static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw ErrorCode.INVALID_DEFINITION.problem(otherwise);
        }
    }

    private void requireUnreadMembersStay(String field) {
        require(
                mode != LoadMode.FULL && mode != LoadMode.RELOAD,
                "With %s only some rows are read, so mode %s would delete every other member. Set mode to incremental, or leave %1$s out."
                        .formatted(field, Spelling.of(Objects.requireNonNull(mode))));
    }
}
