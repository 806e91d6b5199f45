package dev.hindsight.store.journal;

import dev.hindsight.history.evidence.JournalEntry;
import dev.hindsight.history.evidence.Statement;
import dev.hindsight.history.ledger.Ledger;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.Feed;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.value.ByteReader;
import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.model.value.Patch;
import dev.hindsight.platform.BackgroundSteps;
import dev.hindsight.platform.Tuning;
import dev.hindsight.platform.sort.ExternalSorter;
import dev.hindsight.platform.sort.MemberCursor;
import dev.hindsight.platform.sort.MemberRecord;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.SqlFragment;
import dev.hindsight.store.StoredMembers;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.LongPredicate;

/** Reads the entries of one dimension's journal: every row of its other loads, and the differences between its full loads. */
public final class Journal {

    /**
     * The last reload under which an entry can matter. Indexed, so that nightly reloads do not read every earlier night.
     * Entries other than rows outlast reloads: later full loads are stored as differences from them.
     */
    public static final String NEEDED_UNTIL =
            "(case when observed_at is null then " + Integer.MAX_VALUE + " else arrival::integer end)";

    /** More than any statement takes before its values. */
    private static final int OUTLINE_BYTES = 2048;

    private static final int OUTLINE_OBJECT_BYTES = 400;

    /** An entry whose values are read only when they are asked for. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    public record Outline(JournalEntry withoutValues, byte[] firstBytes) {}

    private final DimensionTables tables;
    private final Definition definition;
    private final StatementCodec codec;
    private final HistoryWeight weight;

    public Journal(DimensionTables tables, Definition definition) {
        this.tables = tables;
        this.definition = definition;
        codec = new StatementCodec(definition);
        weight = new HistoryWeight(definition);
    }

    /** The condition for the entries that no reload has set aside. */
    private SqlFragment notSetAside(Ledger ledger) {
        List<Feed> feeds = definition.feeds();
        var reloadOfFeed = new long[feeds.stream().mapToInt(Feed::id).max().orElseThrow()];
        feeds.forEach(feed -> reloadOfFeed[feed.id() - 1] = ledger.lastReload(feed.id()));
        long earliestReload = feeds.stream()
                .mapToLong(feed -> ledger.lastReload(feed.id()))
                .min()
                .orElseThrow();
        return SqlFragment.format(
                "%1$s >= %2$s and %1$s >= coalesce((%3$s::bigint[])[feed_id], 0)",
                NEEDED_UNTIL, earliestReload, SqlFragment.value(reloadOfFeed));
    }

    /** The member's entries that mattered at a revision, and all of its listings, from which those of that time follow. */
    public List<JournalEntry> readAt(long revision, MemberKey member, Ledger ledger) {
        SqlFragment known = notSetAside(ledger).and(SqlFragment.of("(arrival <= ? or observed_at is null)", revision));
        return read(List.of(member), known, arrival -> false, Long.MAX_VALUE)
                .orElseThrow()
                .getOrDefault(member, List.of())
                .stream()
                .filter(entry -> entry.arrival() <= revision || entry.statement() instanceof Statement.Listing)
                .filter(entry -> !ledger.isReverted(entry.arrival()))
                .toList();
    }

    /**
     * The members' entries that can matter to a fold, in no order, or nothing if they weigh more than {@code maxWeight}.
     *
     * @param isSkipped tells, by its arrival, whether a load's entries are left out
     */
    public Optional<Map<MemberKey, List<JournalEntry>>> read(
            List<MemberKey> members, Ledger ledger, LongPredicate isSkipped, long maxWeight) {
        return read(members, notSetAside(ledger), isSkipped, maxWeight);
    }

    /** Waits for a connection that is still filling the journal, and removes every entry. If there is none, it keeps no lock that would stop the next. */
    public void empty() {
        tables.jdbc()
                .execute(
                        "savepoint waiting; lock table %s in row exclusive mode; rollback to savepoint waiting; release savepoint waiting"
                                .formatted(tables.journal()));
        if (tables.exists(SqlFragment.format("select from %s", tables.journal()))) {
            tables.update(SqlFragment.format("delete from %s", tables.journal()));
        }
    }

    /** The members, among these, that have a correction, active or not. */
    public Set<MemberKey> corrected(List<MemberKey> members) {
        return new StoredMembers(tables).withEntry(members, SqlFragment.of(StatementCodec.isCorrectionSql()));
    }

    /** For each of these members that has any entry, the number of its entries, active or not, other than imports' keys. */
    public Map<MemberKey, Long> countObservations(List<MemberKey> members) {
        Map<MemberKey, Long> counts = new HashMap<>();
        tables.forEachRow(
                members,
                keys -> SqlFragment.format(
                        "select member_key, count(*) filter (where not %s) from %s where member_key = any (%s) group by member_key",
                        StatementCodec.isImportedKeysSql(), tables.journal(), keys),
                row -> counts.put(new MemberKey(row.getBytes(1)), row.getLong(2)));
        return counts;
    }

    /** All of the members' entries, active or not, or nothing if they weigh more than {@code maxWeight}. */
    public Optional<Map<MemberKey, List<JournalEntry>>> readAll(List<MemberKey> members, long maxWeight) {
        return read(members, SqlFragment.ALWAYS, arrival -> false, maxWeight);
    }

    /** Hands over the statement of each of the members' entries, active or not, in no order. */
    public void forEach(Collection<MemberKey> members, BiConsumer<MemberKey, Statement> statements) {
        tables.forEachRow(
                members,
                keys -> select("statement", SqlFragment.format("member_key = any (%s)", keys)),
                row -> statements.accept(new MemberKey(row.getBytes(1)), codec.decode(row.getBytes(5))));
    }

    private Optional<Map<MemberKey, List<JournalEntry>>> read(
            List<MemberKey> members, SqlFragment condition, LongPredicate isSkipped, long maxWeight) {
        Map<MemberKey, List<JournalEntry>> entries = new HashMap<>();
        var room = new AtomicLong(maxWeight);
        boolean fit = tables.takeRows(
                members,
                keys -> select("statement", SqlFragment.format("member_key = any (%s) and %s", keys, condition)),
                row -> {
                    if (isSkipped.test(row.getLong(3))) {
                        return true;
                    }
                    byte[] statement = row.getBytes(5);
                    entries.computeIfAbsent(new MemberKey(row.getBytes(1)), member -> new ArrayList<>())
                            .add(entry(row, decodeAndShare(statement)));
                    return room.addAndGet(-weight.ofEntry(statement)) >= 0;
                });
        return fit ? Optional.of(entries) : Optional.empty();
    }

    /** About how much heap the member's {@link #outline} takes, with the list of observations that is made from it. */
    public long weightOfOutline(MemberKey member) {
        SqlFragment query = SqlFragment.format(
                "select sum(%s + least(octet_length(statement), %s)) from %s where %s",
                OUTLINE_OBJECT_BYTES, OUTLINE_BYTES, tables.journal(), SqlFragment.member(member));
        return tables.number(query);
    }

    /** All of a member's entries, active or not, in no order. */
    public List<Outline> outline(MemberKey member) {
        List<Outline> outlines = new ArrayList<>();
        tables.forEachNarrowRow(
                select("substring(statement for " + OUTLINE_BYTES + ")", SqlFragment.member(member)), row -> {
                    byte[] firstBytes = row.getBytes(5);
                    outlines.add(new Outline(entry(row, codec.decodeWithoutValues(firstBytes)), firstBytes));
                });
        return outlines;
    }

    public Statement withValues(MemberKey member, Outline outline) {
        if (outline.firstBytes().length < OUTLINE_BYTES) {
            return codec.decode(outline.firstBytes());
        }
        JournalEntry entry = outline.withoutValues();
        SqlFragment same = SqlFragment.of(
                "feed_id = ? and arrival = ? and batch_row = ? and octet_length(statement) >= ?",
                entry.feedId(),
                entry.arrival(),
                entry.row(),
                OUTLINE_BYTES);
        return tables
                .list(
                        select("statement", SqlFragment.member(member).and(same)),
                        (row, number) -> codec.decode(row.getBytes(5)))
                .stream()
                .findFirst()
                .orElseThrow(() ->
                        ErrorCode.UNAVAILABLE.problem("The member's loads changed while they were read. Try again."));
    }

    /**
     * Stores the members' entries again as they read under today's columns: without dropped ones, and with wider types.
     *
     * @param edit may change the values of each statement on its way
     */
    public void rewrite(List<MemberKey> members, BiConsumer<MemberKey, Statement> edit, Tuning tuning) {
        var out = new ByteWriter();
        try (var entries = new ExternalSorter(tuning);
                var steps = new BackgroundSteps()) {
            tables.forEachRow(
                    members, keys -> select("statement", SqlFragment.format("member_key = any (%s)", keys)), row -> {
                        out.varint(row.getInt(2))
                                .varint(row.getLong(3))
                                .varint(row.getLong(4))
                                .sized(row.getBytes(5));
                        entries.add(new MemberRecord(new MemberKey(row.getBytes(1)), out.drain()));
                    });
            tables.update(
                    members,
                    keys -> SqlFragment.format("delete from %s where member_key = any (%s)", tables.journal(), keys));
            var writer = new JournalWriter(tables, definition, steps);
            MemberCursor stored = entries.sorted();
            for (MemberRecord record; (record = stored.next()) != null; ) {
                var in = new ByteReader(record.payload());
                var entry = new JournalEntry((int) in.varint(), in.varint(), in.varint(), codec.decode(in.sized()));
                edit.accept(record.member(), entry.statement());
                writer.add(record.member(), entry);
            }
            writer.send();
            steps.await();
        }
    }

    private Statement decodeAndShare(byte[] bytes) {
        Statement statement = codec.decode(bytes);
        if (statement instanceof Statement.Changing changing && changing.change() instanceof Patch values) {
            tables.hugeValues().shareAll(values, definition.columns().size());
        }
        return statement;
    }

    private SqlFragment select(String statement, SqlFragment condition) {
        return SqlFragment.format(
                "select member_key, feed_id, arrival, batch_row, %s from %s where %s",
                statement, tables.journal(), condition);
    }

    private static JournalEntry entry(ResultSet row, Statement statement) throws SQLException {
        return new JournalEntry(row.getInt(2), row.getLong(3), row.getLong(4), statement);
    }
}
