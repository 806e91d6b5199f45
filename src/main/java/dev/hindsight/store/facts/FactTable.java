package dev.hindsight.store.facts;

import dev.hindsight.model.time.Tick;
import dev.hindsight.model.time.TimeScale;
import dev.hindsight.platform.BackgroundSteps;
import dev.hindsight.platform.Tuning;
import dev.hindsight.store.CopyBuffer;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.Sql;
import dev.hindsight.store.SqlFragment;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** A batch of facts as a relation {@code fact (number, member_key, time)}: a few as parameters, many as a temporary table. */
public final class FactTable {

    private static final String TABLE = "pg_temp.fact";

    private final DimensionTables tables;
    private final TimeScale scale;
    private final int maxInline;
    private final List<SqlFragment> inline = new ArrayList<>();
    private CopyBuffer waiting = new CopyBuffer();
    private long size;
    private boolean created;

    /** The tables must be on the connection of a transaction. */
    public FactTable(DimensionTables tables, Tuning tuning) {
        this.tables = tables;
        this.scale = tables.scale();
        this.maxInline = tuning.inlineFacts();
    }

    public void add(Fact fact, BackgroundSteps copying) {
        Tick time = fact.time();
        if (++size <= maxInline) {
            inline.add(SqlFragment.of(
                    "(?::bigint, ?::bytea, ?::" + timeType() + ")",
                    fact.number(),
                    fact.member().bytes(),
                    time == null ? null : Sql.parameter(time, scale)));
        }
        waiting.row(3).bigint(fact.number()).bytes(fact.member().bytes()).tick(time, scale.grain());
        if (waiting.isFull()) {
            CopyBuffer full = waiting;
            waiting = new CopyBuffer();
            copying.add(() -> copy(full));
        }
    }

    /** Call this once all facts are added, and no copy is running. */
    public void finish() {
        if (size > maxInline) {
            copy(waiting);
            tables.jdbc()
                    .execute("set local default_statistics_target = 10; analyze " + TABLE
                            + "; set local jit = off; set local work_mem = '128MB'; set local enable_seqscan = on");
        }
    }

    long size() {
        return size;
    }

    /** There must be at least one fact. */
    SqlFragment relation() {
        return size > maxInline
                ? SqlFragment.of(TABLE + " fact")
                : new SqlFragment(
                        inline.stream()
                                .map(SqlFragment::sql)
                                .collect(Collectors.joining(", ", "(values ", ") fact (number, member_key, time)")),
                        inline.stream()
                                .flatMap(fact -> fact.arguments().stream())
                                .toList());
    }

    private void copy(CopyBuffer facts) {
        if (!created) {
            tables.jdbc()
                    .execute("create temporary table fact (number bigint, member_key bytea, time " + timeType()
                            + ") on commit drop");
            created = true;
        }
        facts.copyTo(tables.jdbc(), TABLE);
    }

    private String timeType() {
        return Sql.type(scale.validityType());
    }
}
