package dev.hindsight.definition;

import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;

/** Tells which tables in other databases hold a dimension's rows. Targets are a layer above this one, which provides it. */
public interface TargetTables {

    @Schema(description = "A target's table, in another database")
    record TargetTableName(String target, String connection, String table) {}

    List<TargetTableName> tablesOf(long dimensionId);
}
