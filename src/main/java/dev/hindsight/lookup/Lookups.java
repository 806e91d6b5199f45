package dev.hindsight.lookup;

import dev.hindsight.api.UrlValues;
import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Dimensions;
import dev.hindsight.catalog.Revision;
import dev.hindsight.catalog.Turn;
import dev.hindsight.catalog.Turns;
import dev.hindsight.catalog.loads.Ledgers;
import dev.hindsight.history.evidence.Statement;
import dev.hindsight.input.rows.RowSource;
import dev.hindsight.input.spec.RowSpec;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.time.When;
import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.platform.Closing;
import dev.hindsight.platform.Limits;
import dev.hindsight.platform.Tuning;
import dev.hindsight.query.AtRevision;
import dev.hindsight.query.RevisionReader;
import dev.hindsight.recompute.Followers;
import dev.hindsight.recompute.Recomputer;
import dev.hindsight.recompute.work.MemberTask;
import dev.hindsight.recompute.work.RecomputeJob;
import dev.hindsight.recompute.work.WorkList;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.erasure.ErasedMembers;
import dev.hindsight.store.facts.Fact;
import dev.hindsight.store.facts.FactJoin;
import dev.hindsight.store.facts.FactTable;
import dev.hindsight.store.facts.GroupFallback;
import dev.hindsight.store.facts.MembersByValue;
import dev.hindsight.store.journal.StatementCodec;
import dev.hindsight.store.merge.Groups;
import dev.hindsight.store.version.ValueSearch;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;
import org.springframework.stereotype.Service;
import org.springframework.transaction.support.TransactionTemplate;

/** Joins a batch of facts with one revision of a dimension. */
@Service
class Lookups {

    /** The caller closes the matches. */
    record Result(Definition definition, long revision, RowSpec shape, long facts, Matches matches) {}

    private final RevisionReader readings;
    private final Dimensions dimensions;
    private final Ledgers ledgers;
    private final Turns turns;
    private final Recomputer recomputer;
    private final Followers followers;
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
            Ledgers ledgers,
            Turns turns,
            Recomputer recomputer,
            Followers followers,
            TransactionTemplate transactions,
            DataSource dataSource,
            UrlValues urlValues,
            Limits limits,
            Tuning tuning) {
        this.readings = readings;
        this.dimensions = dimensions;
        this.ledgers = ledgers;
        this.turns = turns;
        this.recomputer = recomputer;
        this.followers = followers;
        this.transactions = transactions;
        this.dataSource = dataSource;
        this.urlValues = urlValues;
        this.limits = limits;
        this.tuning = tuning;
        running = new Semaphore(limits.runningLoads(), true);
    }

    Result lookUp(String name, RowSource source, LookupOptions options, AtRevision at, String caller) {
        if (options.onMissing() != LookupOptions.OnMissing.INFER) {
            if (options.by() != null) {
                index(dimensions.require(name), options);
            }
            running.acquireUninterruptibly();
            try {
                return readings.read(
                        name,
                        at,
                        reading -> Objects.requireNonNull(transactions.execute(status -> new Lookup(
                                        reading.dimension(),
                                        reading.tables().through(DimensionTables.onTransaction(dataSource)),
                                        reading.revision(),
                                        reading.now(),
                                        source,
                                        options)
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
            var lookup = new Lookup(
                    turn.dimension(), turn.tables(), turn.dimension().revision(), turn.time(), source, options);
            lookup.infer(turn, caller);
            return lookup.join(turn.dimension().revision());
        });
    }

    /** The first lookup by a column waits for the dimension's turn, in which to index it. */
    private void index(Dimension dimension, LookupOptions options) {
        Function<DimensionTables, ValueSearch> search =
                tables -> new ValueSearch(tables, options.matched(tables.definition()));
        if (dimension.isPopulated()
                && !readings.read(
                        dimension.name(),
                        new AtRevision(null, null),
                        reading -> search.apply(reading.tables()).isIndexed())) {
            turns.take(dimension, turn -> {
                search.apply(turn.tables()).index();
                return dimension;
            });
        }
    }

    private final class Lookup {

        private final Dimension dimension;
        private final LookupOptions options;
        private final FactReader reader;
        private final FactJoin join;

        Lookup(
                Dimension dimension,
                DimensionTables tables,
                long revision,
                Instant now,
                RowSource source,
                LookupOptions options) {
            this.dimension = dimension;
            this.options = options;
            Definition definition = dimension.definition();
            When asOf = options.asOf() == null ? null : urlValues.when("asOf", options.asOf(), definition, now);
            reader = new FactReader(dimension, options, asOf, limits);
            var facts = new FactTable(tables, tuning);
            reader.read(source, memberFinder(tables, revision), facts);
            join = new FactJoin(tables, facts, reader.timing());
        }

        private UnaryOperator<List<Fact>> memberFinder(DimensionTables tables, long revision) {
            if (options.by() != null) {
                return new MembersByValue(tables, revision, options.matched(dimension.definition()));
            }
            return dimension.hasHadMerges()
                    ? new GroupFallback(new Groups(tables, revision))
                    : UnaryOperator.identity();
        }

        /** Infers each member that has no real version, from the time of its earliest fact that misses. */
        void infer(Turn turn, String caller) {
            var erased = new ErasedMembers(turn.tables());
            var codec = new StatementCodec(turn.definition());
            Tick now = turn.definition().timeScale().cut(turn.time());
            try (WorkList work = recomputer.newWorkList(turn)) {
                join.forMembersToInfer((member, from) -> {
                    if (!erased.contains(member)) {
                        byte[] inferred = codec.encode(new Statement.Inferred(from.orElse(now)), new ByteWriter());
                        work.add(new MemberTask(
                                member, List.of(new MemberTask.EncodedStatement(0, inferred)), MemberTask.Novelty.NEW));
                    }
                });
                if (!work.isEmpty()) {
                    var job = new RecomputeJob(turn.definition(), ledgers.of(dimension), work);
                    // An inferred member shows its key, and a follower may follow that.
                    followers.revise(
                            turn,
                            Revision.Cause.INFER,
                            null,
                            caller,
                            recomputer.apply(turn, job).effect());
                }
            }
        }

        Result join(long revision) {
            var matches = new Matches(dimension.definition(), options);
            return Closing.onFailure(matches, () -> {
                join.forMatches(revision, dimension.versionCount(), matches.included(), matches::add);
                return new Result(
                        dimension.definition(),
                        revision,
                        FactReader.shape(dimension.definition(), options),
                        reader.count(),
                        matches);
            });
        }
    }
}
