package dev.hindsight.delivery.jdbc;

import dev.hindsight.model.value.ColumnType;
import dev.hindsight.model.value.Values;
import dev.hindsight.platform.BackgroundSteps;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A temporary table in the target's database, which takes rows of plain values while the next ones are read. */
public final class SentRows implements AutoCloseable {

    /** A column, by a name that needs no quotes. A decimal may be held as text. */
    public record Field(String name, ColumnType type) {}

    private static final long BATCH_WEIGHT = 4 << 20;

    private final TargetSession session;
    private final String table;
    private final BackgroundSteps steps = new BackgroundSteps();
    private List<@Nullable Object[]> batch = new ArrayList<>();
    private long batchWeight;

    /** Replaces the session's last table of this name. */
    public SentRows(TargetSession session, String name, List<Field> fields, String primaryKey) {
        this.session = session;
        TargetDialect dialect = session.dialect();
        table = dialect.temporary(name);
        String declared =
                TargetDialect.commaSeparated(fields, field -> field.name() + " " + dialect.stagedType(field.type()));
        session.execute(dialect.createTemporary(table, declared, primaryKey));
    }

    /** Takes a canonical value, or null, for each field. */
    public void add(@Nullable Object... values) {
        for (Object value : values) {
            batchWeight += Values.weightOf(value);
        }
        batch.add(values);
        if (batchWeight >= BATCH_WEIGHT) {
            send();
        }
    }

    /** Gives the table's name as SQL, once the database has every row. Until then, nothing else may use the session. */
    public String finish() {
        if (!batch.isEmpty()) {
            send();
        }
        steps.await();
        return table;
    }

    private void send() {
        List<@Nullable Object[]> rows = batch;
        batch = new ArrayList<>();
        batchWeight = 0;
        steps.add(() -> session.use(connection -> session.dialect().stage(connection, table, rows)));
    }

    /** The table stays until the session ends. */
    @Override
    public void close() {
        steps.close();
    }
}
