package dev.hindsight.store;

import dev.hindsight.history.JournalEntry;
import dev.hindsight.history.Statement;
import dev.hindsight.model.ByteWriter;
import dev.hindsight.model.Definition;
import dev.hindsight.model.MemberKey;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.springframework.jdbc.core.RowCallbackHandler;

/** One dimension's journal: every row of its other loads, and the differences between its full loads. */
public final class Journal {

    /** What a decoded entry takes in memory beyond its bytes, roughly. */
    private static final long ENTRY_OVERHEAD = 64;

    private static final String COLUMNS = " (member_key, arrival, batch_row, observed_at, statement)";

    /**
     * The last reload under which an entry can matter. Indexed, so that nightly reloads do not read every earlier night.
     * Entries other than rows outlast reloads: later full loads are stored as differences from them.
     */
    static final String NEEDED_UNTIL =
            "(case when observed_at is null then " + Integer.MAX_VALUE + " else arrival::integer end)";

    private final DimensionTables tables;
    private final StatementCodec codec;

    public Journal(DimensionTables tables, Definition definition) {
        this.tables = tables;
        this.codec = new StatementCodec(definition);
    }

    public StatementCodec codec() {
        return codec;
    }

    public List<JournalEntry> read(MemberKey member) {
        return read(List.of(member), 0, Long.MAX_VALUE).orElseThrow().getOrDefault(member, List.of());
    }

    /**
     * The members' entries in no order, or nothing if there are more than {@code maxBytes} of them.
     *
     * @param sinceReload the arrival before which rows are set aside, and need not be read
     */
    public Optional<Map<MemberKey, List<JournalEntry>>> read(List<MemberKey> members, long sinceReload, long maxBytes) {
        String sql = "select member_key, arrival, batch_row, statement from %s where member_key = any (?) and %s >= %d"
                .formatted(tables.journal(), NEEDED_UNTIL, sinceReload);
        Map<MemberKey, List<JournalEntry>> entries = new HashMap<>();
        boolean fit = tables.queryMembersWithin(maxBytes, sql, members, row -> {
            byte[] statement = row.getBytes(4);
            entries.computeIfAbsent(new MemberKey(row.getBytes(1)), member -> new ArrayList<>())
                    .add(new JournalEntry(row.getLong(2), row.getLong(3), codec.decode(statement)));
            return statement.length + ENTRY_OVERHEAD;
        });
        return fit ? Optional.of(entries) : Optional.empty();
    }

    /** Every member that has an entry or a version, some more than once. */
    public void forEveryMember(Consumer<MemberKey> members) {
        keys("select distinct member_key from " + tables.journal(), members);
        forMembersWithVersions(members);
    }

    public void forMembersWithVersions(Consumer<MemberKey> members) {
        keys("select distinct member_key from " + tables.version(), members);
    }

    /** The member of each entry of these loads. */
    public void forMembersOf(List<Long> arrivals, Consumer<MemberKey> members) {
        if (!arrivals.isEmpty()) {
            keys("select member_key from " + tables.journal() + " where arrival = any (?)", members, array(arrivals));
        }
    }

    /** Those of the members that have an entry of one of these loads. */
    public Set<MemberKey> membersOf(List<Long> arrivals, List<MemberKey> among) {
        Set<MemberKey> members = new HashSet<>();
        tables.queryMembers(
                "select member_key from " + tables.journal() + " where member_key = any (?) and arrival = any (?)",
                arrivals.isEmpty() ? List.of() : among,
                row -> members.add(new MemberKey(row.getBytes(1))),
                array(arrivals));
        return members;
    }

    /** The member of each row of these loads whose time is in the range, ends included. */
    public void forMembersObserved(List<Long> arrivals, Instant from, Instant to, Consumer<MemberKey> members) {
        if (!arrivals.isEmpty()) {
            String sql = "select member_key from %s where arrival = any (?) and observed_at between ? and ?";
            keys(sql.formatted(tables.journal()), members, array(arrivals), Sql.parameter(from), Sql.parameter(to));
        }
    }

    /** Hands each row of {@code member_key, arrival, statement} of these loads over. */
    void forEntriesOf(List<Long> arrivals, RowCallbackHandler entries) {
        if (!arrivals.isEmpty()) {
            String sql = "select member_key, arrival, statement from %s where arrival = any (?)";
            tables.jdbc().query(sql.formatted(tables.journal()), entries, array(arrivals));
        }
    }

    /** Entries on their way into the journal, or out of it. */
    public final class Writer {

        private final CopyBuffer buffer = new CopyBuffer();
        private final Map<Long, List<MemberKey>> removedByArrival = new HashMap<>();

        public void add(MemberKey member, JournalEntry entry) {
            add(member, entry, codec.encode(entry.statement(), new ByteWriter()));
        }

        public void add(MemberKey member, JournalEntry entry, byte[] encoded) {
            buffer.row(5).bytes(member.bytes()).bigint(entry.arrival()).bigint(entry.row());
            buffer.value(entry.statement() instanceof Statement.Row row ? row.time() : null)
                    .bytes(encoded);
        }

        /** For the entry of a full load, which has at most one for a member. */
        public void remove(MemberKey member, JournalEntry entry) {
            removedByArrival
                    .computeIfAbsent(entry.arrival(), arrival -> new ArrayList<>())
                    .add(member);
        }

        public void flush() {
            // The + 0 hides the index on arrival, by which each chunk would read the whole load.
            String delete = "delete from " + tables.journal() + " where member_key = any (?) and arrival + 0 = ?";
            removedByArrival.forEach((arrival, members) ->
                    tables.byShard(members).forEach(keys -> tables.jdbc().update(delete, keys, arrival)));
            buffer.copyTo(tables.jdbc(), tables.journal() + COLUMNS);
        }
    }

    public Writer writer() {
        return new Writer();
    }

    /** Writes the members' entries again as they were read, which is under today's columns. */
    public void replace(Map<MemberKey, List<JournalEntry>> entries) {
        for (byte[][] keys : tables.byShard(entries.keySet())) {
            tables.jdbc().update("delete from " + tables.journal() + " where member_key = any (?)", (Object) keys);
        }
        Writer writer = writer();
        entries.forEach((member, own) -> own.forEach(entry -> writer.add(member, entry)));
        writer.flush();
    }

    private void keys(String sql, Consumer<MemberKey> members, Object... arguments) {
        RowCallbackHandler handler = row -> members.accept(new MemberKey(row.getBytes(1)));
        tables.jdbc().query(sql, handler, arguments);
    }

    private static Object array(List<Long> numbers) {
        return numbers.stream().mapToLong(Long::longValue).toArray();
    }
}
