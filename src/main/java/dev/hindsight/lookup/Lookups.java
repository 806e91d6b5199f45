package dev.hindsight.lookup;

import dev.hindsight.api.UrlValues;
import dev.hindsight.catalog.Dimensions;
import dev.hindsight.catalog.Loads;
import dev.hindsight.catalog.Revision;
import dev.hindsight.catalog.Turn;
import dev.hindsight.catalog.Turns;
import dev.hindsight.history.Statement;
import dev.hindsight.input.RowSource;
import dev.hindsight.input.RowSpec;
import dev.hindsight.model.ByteWriter;
import dev.hindsight.model.Definition;
import dev.hindsight.model.ErrorCode;
import dev.hindsight.model.MemberKey;
import dev.hindsight.model.Tick;
import dev.hindsight.model.When;
import dev.hindsight.platform.Limits;
import dev.hindsight.platform.Tuning;
import dev.hindsight.query.AtRevision;
import dev.hindsight.query.DimensionAtRevision;
import dev.hindsight.query.RevisionReader;
import dev.hindsight.recompute.MemberTask;
import dev.hindsight.recompute.RecomputeJob;
import dev.hindsight.recompute.Recomputer;
import dev.hindsight.recompute.WorkList;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.Erasures;
import dev.hindsight.store.Sql;
import dev.hindsight.store.StatementCodec;
import dev.hindsight.store.VersionLayout;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import java.util.function.Predicate;
import javax.sql.DataSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Service;
import org.springframework.transaction.support.TransactionTemplate;

/** Joins a batch of facts with one revision of a dimension. */
@Service
class Lookups {

    /** The caller closes the matches. */
    record Result(Definition definition, long revision, RowSpec shape, long facts, Matches matches) {}

    private final RevisionReader readings;
    private final Dimensions dimensions;
    private final Loads loads;
    private final Turns turns;
    private final Recomputer recomputer;
    private final TransactionTemplate transactions;
    private final DataSource dataSource;
    private final UrlValues urlValues;
    private final Limits limits;
    private final Tuning tuning;

    /** Each lookup holds a connection while it reads its facts, and other requests must still get one. */
    private final Semaphore running;

    Lookups(
            RevisionReader readings,
            Dimensions dimensions,
            Loads loads,
            Turns turns,
            Recomputer recomputer,
            TransactionTemplate transactions,
            DataSource dataSource,
            UrlValues urlValues,
            Limits limits,
            Tuning tuning) {
        this.readings = readings;
        this.dimensions = dimensions;
        this.loads = loads;
        this.turns = turns;
        this.recomputer = recomputer;
        this.transactions = transactions;
        this.dataSource = dataSource;
        this.urlValues = urlValues;
        this.limits = limits;
        this.tuning = tuning;
        running = new Semaphore(limits.runningLoads(), true);
    }

    Result lookUp(String name, RowSource source, LookupOptions options, AtRevision at, String caller) {
        if (options.onMissing() != LookupOptions.OnMissing.INFER) {
            running.acquireUninterruptibly();
            try {
                return readings.read(
                        name,
                        at,
                        reading -> Objects.requireNonNull(transactions.execute(status -> new Lookup(
                                        reading, DimensionTables.onTransaction(dataSource), source, options)
                                .join(reading.revision()))));
            } finally {
                running.release();
            }
        }
        if (at.revision() != null || at.knownAt() != null) {
            throw ErrorCode.INVALID_PARAMETER.problem(
                    "onMissing=infer changes the dimension, so it cannot go with revision or knownAt.");
        }
        return turns.take(dimensions.require(name), turn -> {
            var reading =
                    new DimensionAtRevision(turn.dimension(), turn.dimension().revision(), turn.time(), turn.tables());
            var lookup = new Lookup(reading, turn.tables().jdbc(), source, options);
            lookup.infer(turn, caller);
            return lookup.join(turn.dimension().revision());
        });
    }

    private final class Lookup {

        private final DimensionAtRevision reading;
        private final JdbcTemplate jdbc;
        private final LookupOptions options;
        private final FactReader reader;
        private final Facts facts;

        Lookup(DimensionAtRevision reading, JdbcTemplate jdbc, RowSource source, LookupOptions options) {
            this.reading = reading;
            this.jdbc = jdbc;
            this.options = options;
            Definition definition = reading.definition();
            When asOf =
                    options.asOf() == null ? null : urlValues.when("asOf", options.asOf(), definition, reading.now());
            reader = new FactReader(definition, asOf, options.asOfColumn());
            facts = new Facts(jdbc, reading.scale(), tuning);
            reader.read(source, facts);
        }

        /** For each member that has no real version, from its earliest fact that misses. */
        void infer(Turn turn, String caller) {
            String sql = """
                    with earliest as (select member_key, min(time) as time from %%s where %s group by member_key)
                    select member_key, time from earliest
                    except
                    select member_key, time from earliest join %s using (member_key)
                    where living_from is not null or %s
                    """.formatted(
                            reader.hasTimes() ? "time is not null" : "true",
                            turn.tables().version(),
                            reader.hasTimes() ? VersionLayout.validAt("time") : "true");
            Predicate<MemberKey> erased = new Erasures(turn.tables()).erased();
            var codec = new StatementCodec(turn.definition());
            try (WorkList work = recomputer.newWorkList()) {
                facts.query(sql, row -> {
                    var member = new MemberKey(row.getBytes(1));
                    Tick from = Objects.requireNonNullElse(
                            Sql.readTick(row, 2, reading.scale()),
                            reading.scale().cut(turn.time()));
                    if (!erased.test(member)
                            && member.bytes().length <= limits.keySize().toBytes()) {
                        work.add(new MemberTask(
                                member,
                                List.of(new MemberTask.Said(
                                        0, codec.encode(new Statement.Inferred(from), new ByteWriter()))),
                                true));
                    }
                });
                if (!work.isEmpty()) {
                    var job = new RecomputeJob(
                            turn.definition(), loads.ledger(turn.dimension(), reading.revision()), work);
                    turn.revise(Revision.Cause.INFER, null, caller, recomputer.apply(turn, job));
                }
            }
        }

        Result join(long revision) {
            var matches = new Matches(reading.definition(), options, tuning);
            try {
                facts.query(
                        new FactJoin(reading.at(revision), matches.included(), reader.hasTimes())
                                .sql(reader.count(), jdbc),
                        matches::add);
            } catch (RuntimeException failure) {
                matches.close();
                throw failure;
            }
            return new Result(reading.definition(), revision, reader.shape(), reader.count(), matches);
        }
    }
}
