package dev.hindsight.source.declared;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.remote.read.ResultField;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

@Schema(description = "A column of the table that tells which rows are yet to be loaded")
public record SyncFlag(
        @Schema(example = "sync_flag") @JsonProperty(required = true) @JsonSetter(nulls = Nulls.FAIL)
        String column,

        @Schema(description = "A number, text, a boolean or null", example = "0")
        @JsonProperty(required = true)
        @Nullable
        Object pending,

        @Schema(description = "A number, text or a boolean", example = "1")
        @JsonProperty(required = true)
        @JsonSetter(nulls = Nulls.FAIL)
        Object done) {

    void check() {
        SourceDefinition.require(!column.isBlank(), "syncFlag.column is blank. Name the table's flag column.");
        SourceDefinition.require(
                Stream.of(pending, done)
                        .allMatch(value -> value == null
                                || value instanceof String
                                || value instanceof Integer
                                || value instanceof Long
                                || value instanceof Boolean),
                "syncFlag.pending and syncFlag.done must each be a whole number, text or a boolean.");
        SourceDefinition.require(
                pending == null || !pending.toString().equals(done.toString()),
                "syncFlag.pending and syncFlag.done must differ.");
    }

    /** This flag with its values in the column's own kind, since MySQL finds any word equal to the number 0. */
    public SyncFlag typedFor(ResultField field) {
        return new SyncFlag(field.name(), pending == null ? null : typed(pending, field), typed(done, field));
    }

    private static Object typed(Object value, ResultField field) {
        if (!field.isExactNumber() && !field.isBit()) {
            return value.toString();
        } else if (value instanceof Boolean truth) {
            return truth ? 1L : 0L;
        } else if (value.toString().matches("-?\\d{1,18}")) {
            return Long.valueOf(value.toString());
        }
        throw ErrorCode.INVALID_DEFINITION.problem(
                "syncFlag has %s, and its column is of type %s. Give a number or a boolean."
                        .formatted(Excerpt.quoted(value.toString()), field.typeName()));
    }
}
