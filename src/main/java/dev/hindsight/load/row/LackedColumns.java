package dev.hindsight.load.row;

import dev.hindsight.input.rows.InputRow;
import dev.hindsight.input.spec.FieldMatcher;
import dev.hindsight.load.options.LoadOptions;
import dev.hindsight.load.options.LoadSettings;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.model.problem.RowError;
import java.util.List;

/**
 * Applies {@code missing=} to change events. An event has its whole row, so a column that it lacks is one that the log
 * never shows, and would go stale. A field that holds the placeholder for a large value is not lacking.
 */
final class LackedColumns {

    private final List<Column> columns;
    private final LoadOptions.Missing missing;
    private final LoadFields fields;
    private final FieldMatcher matcher;

    LackedColumns(Definition definition, LoadSettings settings, LoadFields fields) {
        this.fields = fields;
        columns = definition.columns();
        missing = settings.missing();
        matcher = new FieldMatcher(fields.rowSpec());
    }

    /**
     * Whether the event makes the column at this position null by lacking it.
     *
     * @throws Problem if it lacks the column, and the load does not say what that means
     */
    boolean isNull(InputRow event, int position) {
        int field = fields.ofColumn(position);
        if (event.has(field)
                || missing == LoadOptions.Missing.KEEP
                || matcher.positionsNamedBy(event.asGiven().names()).contains(field)) {
            return false;
        }
        if (missing == LoadOptions.Missing.NULL) {
            return true;
        }
        RowError error = event.error(
                columns.get(position).name(),
                null,
                "The change event lacks this column, so its values would go stale. PostgreSQL leaves a generated column"
                        + " out of its log, and so may a column list of the publication or the connector. Have the"
                        + " source send it, or load it through another feed. Or send missing=keep to say nothing of it,"
                        + " or missing=null to make it null.");
        throw new Problem(ErrorCode.MISSING_COLUMN, error.describe(), List.of(error));
    }
}
