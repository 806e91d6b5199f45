package dev.hindsight.store.forget;

import dev.hindsight.history.evidence.Statement;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.Sql;
import dev.hindsight.store.SqlFragment;
import dev.hindsight.store.journal.StatementCodec;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Finds the members that may have something to forget between two horizons, at a cost that follows what that is. */
public record ExpiringMembers(DimensionTables tables) {

    /** Builds the indexes that this takes. A dimension gets them with its first horizon, since they slow every load. */
    public void index() {
        String prefix = tables.version().substring(tables.version().indexOf('.') + 1);
        tables.jdbc()
                .execute("""
                set local maintenance_work_mem = '256MB';
                create index if not exists %1$s_by_observed_at on %2$s (observed_at) where observed_at is not null;
                create index if not exists %1$s_by_living_from on %3$s (living_from);
                create index if not exists %1$s_by_deleted_at on %3$s (deleted_at) where deleted_at is not null;
                create index if not exists %1$s_past_by_start on %5$s (coalesce(living_from, valid_from));
                create index if not exists %1$s_by_retired_revision on %4$s (retired_revision)
                """.formatted(prefix, tables.journal(), tables.version(), tables.retired(), tables.past()));
    }

    /** Those with a row, or a state at an earlier horizon, in a range of time, ends included. */
    public void forThoseWithRows(Instant from, Instant to, Consumer<MemberKey> members) {
        keys(
                SqlFragment.format(
                        "select member_key from %s where observed_at between %s and %s",
                        tables.journal(), SqlFragment.value(Sql.parameter(from)), SqlFragment.value(Sql.parameter(to))),
                members);
    }

    /** Those with a version that began or was deleted in a range of ticks, ends included. One that a parent's revert took back counts too. */
    public void forThoseWithVersions(Tick from, Tick to, Consumer<MemberKey> members) {
        keys(
                SqlFragment.format(
                        """
                        select member_key from %1$s where living_from between %3$s and %4$s
                        union all select member_key from %1$s where deleted_at between %3$s and %4$s
                        union all select member_key from %2$s where coalesce(living_from, valid_from) between %3$s and %4$s
                        """,
                        tables.version(),
                        tables.past(),
                        SqlFragment.value(from, tables.scale()),
                        SqlFragment.value(to, tables.scale())),
                members);
    }

    /** Those with a correction of these loads that begins or ends in a range of ticks, ends included. */
    public void forThoseCorrected(List<Long> arrivals, Tick from, Tick to, Consumer<MemberKey> members) {
        Predicate<Tick> isInRange = time -> !time.isBefore(from) && !to.isBefore(time);
        forThoseStating(
                arrivals,
                statement -> statement instanceof Statement.Correction correction
                        && (isInRange.test(tables.scale().cut(correction.time()))
                                || isInRange.test(correction.until())),
                members);
    }

    /** Those with a row of a load whose own time is a hint in a range, ends included. Gives the load's first hint after that. */
    public Optional<Instant> forThoseHinted(long arrival, Instant from, Instant to, Consumer<MemberKey> members) {
        var next = new AtomicReference<>(Instant.MAX);
        forThoseStating(
                List.of(arrival),
                statement -> {
                    Instant hint = statement instanceof Statement.Listed listed
                            ? listed.ownTime()
                            : statement instanceof Statement.CurrentRow row ? row.ownTime() : null;
                    if (hint != null && hint.isAfter(to)) {
                        next.accumulateAndGet(hint, BinaryOperator.minBy(Comparator.naturalOrder()));
                    }
                    return hint != null && !hint.isBefore(from) && !hint.isAfter(to);
                },
                members);
        return Optional.ofNullable(next.get()).filter(hint -> hint.isBefore(Instant.MAX));
    }

    /** Those with a statement of these loads that passes a test. */
    public void forThoseStating(List<Long> arrivals, Predicate<Statement> test, Consumer<MemberKey> members) {
        var codec = new StatementCodec(tables.definition());
        tables.takeRows(
                SqlFragment.format(
                        "select member_key, statement from %s where arrival = any (%s)",
                        tables.journal(), SqlFragment.array(arrivals)),
                Long.MAX_VALUE,
                row -> {
                    if (test.test(codec.decode(row.getBytes(2)))) {
                        members.accept(new MemberKey(row.getBytes(1)));
                    }
                    return true;
                });
    }

    /** Those with a row that was replaced, or overwritten, after one revision and by another. */
    public void forThoseReplaced(long after, long by, Consumer<MemberKey> members) {
        keys(
                SqlFragment.format(
                        """
                select member_key from %1$s where replaced_revision between %4$s and %5$s
                union all select member_key from %2$s where replaced_revision between %4$s and %5$s
                union all select member_key from %3$s where written_revision between %4$s and %5$s
                """, tables.past(), tables.replacedOverwrites(), tables.standingOverwrites(), after + 1, by),
                members);
    }

    private void keys(SqlFragment query, Consumer<MemberKey> members) {
        tables.forEachNarrowRow(query, row -> members.accept(new MemberKey(row.getBytes(1))));
    }
}
