package dev.hindsight.store.version;

import dev.hindsight.history.IssuedKey;
import dev.hindsight.history.MemberChange;
import dev.hindsight.history.Version;
import dev.hindsight.history.VersionRow;
import dev.hindsight.model.Definition;
import dev.hindsight.model.MemberKey;
import dev.hindsight.model.SurrogateKey;
import dev.hindsight.model.TimeScale;
import dev.hindsight.platform.BackgroundSteps;
import dev.hindsight.store.CopyBuffer;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.Sql;
import dev.hindsight.store.SqlFragment;
import dev.hindsight.store.VersionLayout;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Collects members' changes, and writes them in the background in a few statements. A row that changes or goes is
 * copied to the past.
 *
 * <p>Most changed rows are merely closed. Those are updated in place, which touches no index. One that
 * only shows an overwrite is left alone. Any other is deleted and written anew.
 */
public final class VersionWriter {

    private static final class KeysByMember {
        final Map<MemberKey, List<SurrogateKey>> keys = new LinkedHashMap<>();

        void add(MemberKey member, SurrogateKey key) {
            keys.computeIfAbsent(member, any -> new ArrayList<>(2)).add(key);
        }
    }

    private final class Batch {
        final CopyBuffer written = new CopyBuffer();

        final CopyBuffer retired = new CopyBuffer();
        final KeysByMember ended = new KeysByMember();
        final VersionEnds ends = new VersionEnds(scale);
        final KeysByMember replaced = new KeysByMember();
        final KeysByMember deleted = new KeysByMember();
        final KeysByMember unretired = new KeysByMember();

        boolean isEmpty() {
            return written.isEmpty() && replaced.keys.isEmpty() && retired.isEmpty();
        }
    }

    private final DimensionTables tables;
    private final VersionLayout layout;
    private final TimeScale scale;
    private final long revision;
    private final BackgroundSteps steps;
    private final Instant time;
    private Batch batch;
    private long widestRow;

    public VersionWriter(
            DimensionTables tables, Definition definition, long revision, Instant time, BackgroundSteps steps) {
        this.time = time;
        this.tables = tables;
        this.layout = new VersionLayout(definition);
        this.scale = definition.timeScale();
        this.revision = revision;
        this.steps = steps;
        batch = new Batch();
    }

    /** A member's old rows all go before its new ones come, so a batch can be sent at any point without two rows meeting. */
    public void add(MemberChange change) {
        MemberKey member = change.member();
        change.keys().unretiring().forEach(key -> batch.unretired.add(member, key));
        for (IssuedKey key : change.keys().retiring()) {
            batch.retired
                    .row(4)
                    .bytes(member.bytes())
                    .bigint(key.key().value())
                    .tick(key.issuedFrom(), scale.grain())
                    .bigint(revision);
        }
        change.removed().forEach(this::delete);
        List<VersionRow> anew = new ArrayList<>(change.added());
        for (int index = 0; index < change.replaced().size(); index++) {
            VersionRow old = change.replaced().get(index);
            VersionRow row = change.rewritten().get(index);
            Version shown = change.overwrite()
                    .map(overwrite -> overwrite.over(old.version()))
                    .orElse(old.version());
            boolean keepsIssue = row.issuedFrom().equals(old.issuedFrom());
            if (!keepsIssue || !(shown.equals(row.version()) || endInPlace(shown, row))) {
                delete(old);
                anew.add(row);
            }
        }
        anew.forEach(this::insert);
    }

    /** Starts writing what has been collected. */
    public void send() {
        Batch full = batch;
        if (!full.isEmpty()) {
            batch = new Batch();
            steps.add(() -> write(full));
        }
    }

    public long widestRow() {
        return widestRow;
    }

    private boolean endInPlace(Version old, VersionRow row) {
        boolean possible = row.version().differsAtMostInItsEnd(old) && time.equals(row.updatedAt());
        if (possible) {
            batch.ended.add(row.member(), row.surrogateKey());
            batch.ends.add(row);
            batch.replaced.add(row.member(), row.surrogateKey());
        }
        return possible;
    }

    private void delete(VersionRow row) {
        batch.deleted.add(row.member(), row.surrogateKey());
        batch.replaced.add(row.member(), row.surrogateKey());
    }

    private void insert(VersionRow row) {
        CopyBuffer rows = batch.written.row(layout.width());
        layout.write(row, rows);
        widestRow = Math.max(widestRow, rows.rowBytes());
        if (rows.isFull()) {
            send();
        }
    }

    private void write(Batch full) {
        String stored = String.join(", ", layout.storedColumns());
        change(
                full.replaced,
                keys -> SqlFragment.format(
                        "insert into %1$s (replaced_revision, %2$s) select %3$s, %2$s from %4$s where",
                        tables.past(), stored, SqlFragment.value(revision), tables.version()));
        change(full.deleted, keys -> SqlFragment.format("delete from %s where", tables.version()));
        change(
                full.ended,
                keys -> SqlFragment.format(
                        "update %s set %s, row_updated_at = %s, written_revision = %s where",
                        tables.version(),
                        full.ends.assignments(keys),
                        SqlFragment.value(Sql.parameter(time)),
                        SqlFragment.value(revision)));
        change(
                full.unretired,
                keys -> SqlFragment.format(
                        "update %s set revived_revision = %s where revived_revision is null and",
                        tables.retired(), SqlFragment.value(revision)));
        full.retired.copyTo(
                tables.jdbc(), tables.retired() + " (member_key, surrogate_key, issued_from, retired_revision)");

        full.written.copyTo(tables.jdbc(), tables.version() + " (" + layout.columns() + ")");
    }

    /** Takes a statement up to its last condition, for sorted keys. Only a cluster needs their members, to find their shard. */
    private void change(KeysByMember rows, Function<long[], SqlFragment> statement) {
        for (byte[][] members : tables.byShard(rows.keys.keySet())) {
            long[] keys = Stream.of(members)
                    .flatMap(member -> rows.keys.getOrDefault(new MemberKey(member), List.of()).stream())
                    .mapToLong(SurrogateKey::value)
                    .sorted()
                    .toArray();
            SqlFragment ofKeys =
                    SqlFragment.format("%s surrogate_key = any (%s)", statement.apply(keys), SqlFragment.value(keys));
            tables.update(
                    tables.sharding().isSharded()
                            ? SqlFragment.format("%s and member_key = any (%s)", ofKeys, SqlFragment.value(members))
                            : ofKeys);
        }
    }
}
