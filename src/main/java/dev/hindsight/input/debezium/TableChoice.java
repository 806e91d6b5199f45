package dev.hindsight.input.debezium;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Excerpt;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps the events of the tables that a load names. A load that names none must have events of one table only. */
final class TableChoice {

    private final List<String> chosen;
    private @Nullable SourceTable latest;
    private boolean several;

    TableChoice(List<String> chosen) {
        this.chosen = chosen;
    }

    boolean needsTableNames() {
        return !chosen.isEmpty();
    }

    boolean keeps(SourceTable table) {
        if (table.equals(latest)) {
            return true;
        } else if (chosen.isEmpty() && latest != null) {
            throw ErrorCode.WRONG_TABLE.problem("The batch has events of both "
                    + Excerpt.quoted(latest.qualifiedName()) + " and " + Excerpt.quoted(table.qualifiedName())
                    + ". Name this dimension's table with table=, or send the batch to /api/v1/change-events.");
        } else if (!chosen.isEmpty() && Collections.disjoint(chosen, table.names())) {
            return false;
        }
        several |= latest != null;
        latest = table;
        return true;
    }

    /** The table of the events kept so far, or null if there is none or more than one. */
    @Nullable
    String onlyTable() {
        return latest == null || several ? null : latest.qualifiedName();
    }
}
