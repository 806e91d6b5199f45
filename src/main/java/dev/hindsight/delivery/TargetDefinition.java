package dev.hindsight.delivery;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.hindsight.delivery.rows.RelationKind;
import io.swagger.v3.oas.annotations.media.Schema;

@Schema(description = "A table in another database, to be kept equal to one of the dimension's SQL relations")
record TargetDefinition(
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
        RelationKind relation) {}
