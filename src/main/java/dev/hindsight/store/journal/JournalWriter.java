package dev.hindsight.store.journal;

import dev.hindsight.history.evidence.JournalEdit;
import dev.hindsight.history.evidence.JournalEntry;
import dev.hindsight.history.evidence.Statement;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.platform.BackgroundSteps;
import dev.hindsight.store.CopyBuffer;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.Sql;
import dev.hindsight.store.SqlFragment;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Collects entries on their way into the journal, or out of it, and writes them in the background. */
public final class JournalWriter {

    private static final String COLUMNS = " (member_key, feed_id, arrival, batch_row, observed_at, statement)";

    private final DimensionTables tables;
    private final BackgroundSteps steps;
    private final StatementCodec codec;
    private final ByteWriter encoding = new ByteWriter();
    private CopyBuffer added = new CopyBuffer();
    private Map<Long, List<MemberKey>> removedByArrival = new HashMap<>();
    private Map<Optional<Instant>, List<MemberKey>> emptied = new HashMap<>();
    private long widestRow;

    public JournalWriter(DimensionTables tables, Definition definition, BackgroundSteps steps) {
        this.tables = tables;
        this.steps = steps;
        codec = new StatementCodec(definition);
    }

    public void add(MemberKey member, JournalEntry entry) {
        add(member, entry.feedId(), entry.arrival(), entry.row(), codec.encode(entry.statement(), encoding));
    }

    /** Adds an entry whose statement is encoded already. */
    public void add(MemberKey member, int feedId, long arrival, long row, byte[] statement) {
        added.row(6)
                .bytes(member.bytes())
                .integer(feedId)
                .bigint(arrival)
                .bigint(row)
                .value(codec.decodeWithoutValues(statement) instanceof Statement.Timed timed ? timed.time() : null)
                .bytes(statement);
        widestRow = Math.max(widestRow, added.rowBytes());
        if (added.isFull()) {
            send();
        }
    }

    public void edit(MemberKey member, JournalEdit edit) {
        if (edit instanceof JournalEdit.Add added) {
            add(member, added.entry());
        } else if (edit instanceof JournalEdit.Remove removed) {
            // A full load has at most one entry for a member.
            removedByArrival
                    .computeIfAbsent(removed.entry().arrival(), arrival -> new ArrayList<>())
                    .add(member);
        } else if (edit instanceof JournalEdit.Replace replaced) {
            emptied.computeIfAbsent(Optional.ofNullable(replaced.keptFrom()), time -> new ArrayList<>())
                    .add(member);
            replaced.entries().forEach(entry -> add(member, entry));
        }
    }

    /** Starts writing what has been collected. */
    public void send() {
        if (added.isEmpty() && removedByArrival.isEmpty() && emptied.isEmpty()) {
            return;
        }
        CopyBuffer rows = added;
        Map<Long, List<MemberKey>> removed = removedByArrival;
        Map<Optional<Instant>, List<MemberKey>> replaced = emptied;
        emptied = new HashMap<>();
        added = new CopyBuffer();
        removedByArrival = new HashMap<>();
        steps.add(
                () -> {
                    replaced.forEach(this::deleteBefore);
                    removed.forEach(this::delete);
                    rows.copyTo(tables.jdbc(), tables.journal() + COLUMNS);
                },
                rows.size());
    }

    public long widestRow() {
        return widestRow;
    }

    private void deleteBefore(Optional<Instant> keptFrom, List<MemberKey> members) {
        // This form of the condition hides the index on the time, by which each chunk would read all that expires.
        SqlFragment isReplaced = keptFrom.map(
                        time -> SqlFragment.of("(observed_at >= ?) is not true", Sql.parameter(time)))
                .orElse(SqlFragment.ALWAYS);
        tables.update(
                members,
                keys -> SqlFragment.format(
                        "delete from %s where member_key = any (%s) and %s", tables.journal(), keys, isReplaced));
    }

    private void delete(long arrival, List<MemberKey> members) {
        // The + 0 hides the index on arrival, by which each chunk would read the whole load.
        tables.update(
                members,
                keys -> SqlFragment.format(
                        "delete from %s where member_key = any (%s) and arrival + 0 = %s",
                        tables.journal(), keys, SqlFragment.value(arrival)));
    }
}
