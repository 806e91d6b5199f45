package dev.hindsight.store;

import dev.hindsight.history.IssuedKey;
import dev.hindsight.history.MemberChange;
import dev.hindsight.history.Version;
import dev.hindsight.history.VersionRow;
import dev.hindsight.model.Definition;
import dev.hindsight.model.MemberKey;
import dev.hindsight.model.SurrogateKey;
import dev.hindsight.model.Tick;
import dev.hindsight.model.TimeScale;
import dev.hindsight.platform.BackgroundSteps;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Collects members' changes, and writes them in the background in a few statements. A row that changes or goes is
 * copied to the past.
 *
 * <p>Most changed rows are merely closed, and all at one time. Those are updated in place, which touches no index. One that
 * only shows an overwrite is left alone. Any other is deleted and written anew.
 */
public final class VersionWriter {

    /** Each different end takes a statement of its own. */
    private static final int MAX_ENDS = 16;

    private record End(
            Tick validTo,
            @Nullable Tick deletedAt,
            @Nullable Instant updatedAt) {}

    private static final class KeysByMember {
        final Map<MemberKey, List<SurrogateKey>> keys = new LinkedHashMap<>();

        void add(MemberKey member, SurrogateKey key) {
            keys.computeIfAbsent(member, any -> new ArrayList<>(2)).add(key);
        }
    }

    private static final class Batch {
        final CopyBuffer written = new CopyBuffer();

        final CopyBuffer retired = new CopyBuffer();
        final Map<End, KeysByMember> ended = new HashMap<>();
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
    private Batch batch = new Batch();
    private long widestRow;

    public VersionWriter(DimensionTables tables, Definition definition, long revision, BackgroundSteps steps) {
        this.tables = tables;
        this.layout = new VersionLayout(definition);
        this.scale = definition.timeScale();
        this.revision = revision;
        this.steps = steps;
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
        Version version = row.version();
        var end = new End(version.validTo(), version.deletedAt(), row.updatedAt());
        boolean possible =
                version.differsAtMostInItsEnd(old) && (batch.ended.size() < MAX_ENDS || batch.ended.containsKey(end));
        if (possible) {
            batch.ended.computeIfAbsent(end, any -> new KeysByMember()).add(row.member(), row.surrogateKey());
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
        change(
                full.replaced,
                SqlFragment.format(
                        "insert into %1$s (replaced_revision, %2$s) select %3$s, %2$s from %4$s",
                        tables.past(),
                        String.join(", ", layout.storedColumns()),
                        SqlFragment.value(revision),
                        tables.version()),
                SqlFragment.ALWAYS);
        change(full.deleted, SqlFragment.format("delete from %s", tables.version()), SqlFragment.ALWAYS);
        full.ended.forEach((end, keys) -> change(
                keys,
                SqlFragment.of(
                        "update " + tables.version()
                                + " set valid_to = ?, deleted_at = ?, row_updated_at = ?, written_revision = ?",
                        Sql.parameter(end.validTo(), scale),
                        end.deletedAt() == null ? null : Sql.parameter(end.deletedAt(), scale),
                        end.updatedAt() == null ? null : Sql.parameter(end.updatedAt()),
                        revision),
                SqlFragment.ALWAYS));
        change(
                full.unretired,
                SqlFragment.format(
                        "update %s set revived_revision = %s", tables.retired(), SqlFragment.value(revision)),
                SqlFragment.of("revived_revision is null"));
        full.retired.copyTo(
                tables.jdbc(), tables.retired() + " (member_key, surrogate_key, issued_from, retired_revision)");

        full.written.copyTo(tables.jdbc(), tables.version() + " (" + layout.columns() + ")");
    }

    private void change(KeysByMember rows, SqlFragment statement, SqlFragment condition) {
        for (byte[][] members : tables.byShard(rows.keys.keySet())) {
            List<Long> surrogateKeys = Stream.of(members)
                    .flatMap(member -> rows.keys.getOrDefault(new MemberKey(member), List.of()).stream())
                    .map(SurrogateKey::value)
                    .toList();
            tables.update(SqlFragment.format(
                    "%s where %s and member_key = any (%s) and surrogate_key = any (%s)",
                    statement, condition, SqlFragment.value(members), SqlFragment.array(surrogateKeys)));
        }
    }
}
