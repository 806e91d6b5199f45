package dev.hindsight.source;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.hindsight.input.RowSpec;
import dev.hindsight.load.options.LoadOptions;
import dev.hindsight.model.ErrorCode;
import dev.hindsight.model.LoadMode;
import dev.hindsight.remote.SelectStatement;
import dev.hindsight.remote.SqlDialect;
import dev.hindsight.remote.TableName;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

@Schema(description = "Where a dimension's loads are pulled from")
record SourceDefinition(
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

        @Schema(description = "Six-field cron, in the dimension's time zone", example = "0 0 2 * * *") @Nullable
        String schedule,

        @Schema(description = "Days from a run to its business date: -1 is yesterday") @Nullable
        Integer businessDateOffset,

        LoadOptions.@Nullable Duplicates duplicates,
        RowSpec.@Nullable UnknownFields unknown,
        LoadOptions.@Nullable Missing missing) {

    @Schema(description = "A column of the table that tells which rows are yet to be loaded")
    record SyncFlag(
            @Schema(example = "sync_flag") @JsonProperty(required = true) @JsonSetter(nulls = Nulls.FAIL)
            String column,

            @Schema(description = "A number, text, a boolean or null", example = "0")
            @JsonProperty(required = true)
            @Nullable
            Object pending,

            @Schema(description = "A number, text or a boolean", example = "1")
            @JsonProperty(required = true)
            @JsonSetter(nulls = Nulls.FAIL)
            Object done) {}

    private static final int EARLIEST_OFFSET = -3660;

    SourceDefinition {
        mode = Objects.requireNonNullElse(mode, LoadMode.INCREMENTAL);
    }

    /** Refuses what can be seen to be wrong without asking the source, which may be down. */
    void check(SqlDialect dialect) {
        require((table == null) != (query == null), "A source needs either table or query, and not both.");
        if (table != null) {
            TableName.parse(table);
        }
        if (query != null) {
            SelectStatement.parse(query, dialect.syntax());
        }
        require(
                businessDateOffset == null || (businessDateOffset >= EARLIEST_OFFSET && businessDateOffset <= 1),
                "businessDateOffset must be from " + EARLIEST_OFFSET + " to 1. Yesterday is -1.");
        if (syncFlag != null) {
            checkFlag(syncFlag);
        }
    }

    boolean readsByDate(SqlDialect dialect) {
        return query != null && SelectStatement.parse(query, dialect.syntax()).dates() > 0;
    }

    private void checkFlag(SyncFlag flag) {
        require(
                table != null,
                "syncFlag needs a table, in which to set the flags. For a query, make an updatable view.");
        require(
                mode != LoadMode.FULL && mode != LoadMode.RELOAD,
                "With syncFlag only pending rows are read, so this mode would delete every other member. Set mode to"
                        + " incremental, or leave syncFlag out.");
        require(!flag.column().isBlank(), "syncFlag.column is blank. Name the table's flag column.");
        require(
                Stream.of(flag.pending(), flag.done())
                        .allMatch(value -> value == null
                                || value instanceof String
                                || value instanceof Integer
                                || value instanceof Long
                                || value instanceof Boolean),
                "syncFlag.pending and syncFlag.done must each be a whole number, text or a boolean.");
        require(
                flag.pending() == null
                        || !flag.pending().toString().equals(flag.done().toString()),
                "syncFlag.pending and syncFlag.done must differ.");
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw ErrorCode.INVALID_DEFINITION.problem(otherwise);
        }
    }
}
