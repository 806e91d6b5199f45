package dev.hindsight.delivery;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.hindsight.delivery.jdbc.BookmarkTable;
import dev.hindsight.delivery.rows.RelationKind;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.remote.TableName;
import io.swagger.v3.oas.annotations.media.Schema;
import java.nio.charset.StandardCharsets;
import java.util.List;

@Schema(description = "A table in another database, to be kept equal to one of the dimension's SQL relations")
public record TargetDefinition(
        @Schema(description = "A writable connection's id, from the server's configuration", example = "bi")
        @JsonProperty(required = true)
        @JsonSetter(nulls = Nulls.FAIL)
        String connection,

        @Schema(
                description = "A table that Hindsight is to make, in a schema that exists",
                example = "mart.dim_customer")
        @JsonProperty(required = true)
        @JsonSetter(nulls = Nulls.FAIL)
        String table,

        @JsonProperty(required = true) @JsonSetter(nulls = Nulls.FAIL)
        RelationKind relation) {

    /** PostgreSQL would cut a longer name short, and so might mean another table. */
    private static final int MAX_NAME_BYTES = 63;

    /** The table's name, after its schema's if that is given. */
    public List<String> tableParts() {
        return TableName.parse(table).parts();
    }

    void check() {
        List<String> parts = tableParts();
        if (parts.size() > 2) {
            throw fault("and must be a table or schema.table. The connection's URL names the database");
        }
        if (!ColumnType.isStorable(table)) {
            throw fault("which has a character that no database stores");
        }
        if (parts.stream().anyMatch(part -> part.getBytes(StandardCharsets.UTF_8).length > MAX_NAME_BYTES)) {
            throw fault("and each of its parts can have at most " + MAX_NAME_BYTES + " bytes");
        }
        if (parts.get(parts.size() - 1).equalsIgnoreCase(BookmarkTable.TABLE)) {
            throw fault("which is where Hindsight records each target's revision. Choose another name");
        }
    }

    private Problem fault(String reason) {
        return ErrorCode.INVALID_DEFINITION.problem("table is " + Excerpt.quoted(table) + ", " + reason + ".");
    }
}
