package dev.hindsight.delivery.jdbc;

import dev.hindsight.delivery.rows.RelationColumn;
import dev.hindsight.delivery.rows.RelationRows;
import dev.hindsight.model.value.ColumnType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The rows of a relation, in a temporary table of the target's database. */
public final class StagingTable implements RelationRows.Table, AutoCloseable {

    /** A column that is 1 for a row of the relation, and 0 for the key of one that has left it. */
    static final String STAYS = "stays";

    static final String NAME = "staging";

    private final TargetSession session;
    private final List<RelationColumn> columns;
    private final Map<String, Digits> digits = new HashMap<>();
    private final SentRows rows;

    public StagingTable(TargetSession session, List<RelationColumn> columns) {
        this.session = session;
        this.columns = columns;
        List<SentRows.Field> fields = new ArrayList<>();
        columns.forEach(column -> fields.add(new SentRows.Field(column.identity(), column.type())));
        fields.add(new SentRows.Field(STAYS, ColumnType.INTEGER));
        rows = new SentRows(session, NAME, fields, primaryKey().identity());
    }

    /** The table for a {@code from} clause, in which it is called {@code staged}. */
    public String asStaged() {
        return session.dialect().staging() + " staged";
    }

    /** The SQL for a staged row's value, in the type that the target's table gives the column. */
    public String valueOf(RelationColumn column) {
        TargetDialect dialect = session.dialect();
        return dialect.staged(new TargetColumn(column, dialect.type(column, digitsOf(column), "")));
    }

    List<RelationColumn> columns() {
        return columns;
    }

    RelationColumn primaryKey() {
        return columns.stream()
                .filter(column -> column.role() == RelationColumn.Role.PRIMARY_KEY)
                .findFirst()
                .orElseThrow();
    }

    /** The digits of the decimals that have been staged in the column. */
    Digits digitsOf(RelationColumn column) {
        return digits.getOrDefault(column.identity(), Digits.NONE);
    }

    @Override
    public void add(List<@Nullable Object> row, boolean stays) {
        @Nullable Object[] values = new Object[columns.size() + 1];
        for (int index = 0; index < columns.size(); index++) {
            RelationColumn column = columns.get(index);
            Object value = row.get(index);
            if (value instanceof BigDecimal decimal) {
                digits.put(column.identity(), digitsOf(column).with(decimal));
            }
            values[index] = value;
        }
        values[columns.size()] = stays ? 1L : 0L;
        rows.add(values);
    }

    /** Returns once the database has every row. Until then, nothing else may use the session. */
    public void finish() {
        rows.finish();
    }

    @Override
    public void close() {
        rows.close();
    }
}
