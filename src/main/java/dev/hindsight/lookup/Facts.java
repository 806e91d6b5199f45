package dev.hindsight.lookup;

import dev.hindsight.model.MemberKey;
import dev.hindsight.model.Tick;
import dev.hindsight.model.TimeScale;
import dev.hindsight.platform.BackgroundSteps;
import dev.hindsight.platform.Tuning;
import dev.hindsight.store.CopyBuffer;
import dev.hindsight.store.Sql;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowCallbackHandler;

/** A batch of facts as a relation {@code fact (number, member_key, time)}: a few as parameters, many as a table. */
final class Facts {

    private static final String TABLE = "pg_temp.fact";
    private static final int COPY_ROWS = 20_000;

    private record Fact(
            long number, MemberKey member, @Nullable Tick time) {}

    private final JdbcTemplate jdbc;
    private final TimeScale scale;
    private final int maxInline;
    private final List<Fact> waiting = new ArrayList<>();
    private boolean inTable;

    Facts(JdbcTemplate jdbc, TimeScale scale, Tuning tuning) {
        this.jdbc = jdbc;
        this.scale = scale;
        this.maxInline = tuning.inlineFacts();
    }

    void add(long number, MemberKey member, @Nullable Tick time, BackgroundSteps copying) {
        waiting.add(new Fact(number, member, time));
        if (waiting.size() >= COPY_ROWS) {
            List<Fact> full = List.copyOf(waiting);
            waiting.clear();
            copying.add(() -> copy(full));
        }
    }

    /** Once all are added, and no copy is running. */
    void finish() {
        if (inTable || waiting.size() > maxInline) {
            copy(waiting);
            waiting.clear();
            jdbc.execute("set local default_statistics_target = 10; analyze " + TABLE
                    + "; set local jit = off; set local work_mem = '128MB'; set local enable_seqscan = on");
        }
    }

    /** Runs a query in which {@code %s} stands for the relation. */
    void query(String sql, RowCallbackHandler rows) {
        if (inTable) {
            jdbc.query(sql.formatted(TABLE + " fact"), rows);
        } else if (!waiting.isEmpty()) {
            String values = String.join(
                    ", ", Collections.nCopies(waiting.size(), "(?::bigint, ?::bytea, ?::" + timeType() + ")"));
            Object[] arguments = waiting.stream()
                    .flatMap(fact -> Stream.of(
                            fact.number(),
                            fact.member().bytes(),
                            fact.time() == null ? null : Sql.parameter(fact.time(), scale)))
                    .toArray();
            jdbc.query(sql.formatted("(values " + values + ") fact (number, member_key, time)"), rows, arguments);
        }
    }

    private void copy(List<Fact> facts) {
        if (!inTable) {
            jdbc.execute("create temporary table fact (number bigint, member_key bytea, time " + timeType()
                    + ") on commit drop");
            inTable = true;
        }
        var buffer = new CopyBuffer();
        facts.forEach(fact ->
                buffer.row(3).bigint(fact.number()).bytes(fact.member().bytes()).tick(fact.time(), scale.grain()));
        buffer.copyTo(jdbc, TABLE);
    }

    private String timeType() {
        return Sql.type(scale.validityType());
    }
}
