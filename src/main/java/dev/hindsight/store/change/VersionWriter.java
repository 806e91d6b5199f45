package dev.hindsight.store.change;

import dev.hindsight.history.fold.Version;
import dev.hindsight.history.keys.IssuedKey;
import dev.hindsight.history.keys.MemberChange;
import dev.hindsight.history.keys.VersionRow;
import dev.hindsight.model.time.TimeScale;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.platform.BackgroundSteps;
import dev.hindsight.store.CopyBuffer;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.Sql;
import dev.hindsight.store.SqlFragment;
import dev.hindsight.store.VersionLayout;
import dev.hindsight.store.version.StoredVersions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/**
 * Collects members' changes, and writes them in the background in a few statements. A row that changes or goes is
 * copied to the past, unless it is {@linkplain StoredVersions merely closed}.
 *
 * <p>A row that changes only in its end or its number is updated in place, which touches no index. One that only shows an overwrite is
 * left alone. Any other is deleted and written anew.
 */
public final class VersionWriter {
    /** The heap that a row takes while it waits to be changed by its key. */
    private static final int BYTES_PER_KEY = 300;

    private final class Batch {
        final CopyBuffer written = new CopyBuffer();
        final CopyBuffer retired = new CopyBuffer();
        final VersionEnds closed = new VersionEnds(scale);
        final VersionEnds ended = new VersionEnds(scale);
        final RowsByKey replaced = new RowsByKey();
        final RowsByKey deleted = new RowsByKey();
        final RowsByKey unretired = new RowsByKey();

        long bytes() {
            return written.size()
                    + retired.size()
                    + (long) BYTES_PER_KEY * (closed.rows().size() + replaced.size() + unretired.size());
        }
    }

    private final DimensionTables tables;
    private final VersionLayout layout;
    private final TimeScale scale;
    private final long revision;
    private final BackgroundSteps steps;
    private final Instant time;
    private final boolean forgets;
    private Batch batch;
    private long widestRow;

    /** With {@code forgets}, a version that goes leaves no row in the past, unless it is its member's last. */
    public VersionWriter(DimensionTables tables, long revision, Instant time, BackgroundSteps steps, boolean forgets) {
        this.forgets = forgets;
        this.time = time;
        this.tables = tables;
        this.layout = tables.layout();
        this.scale = tables.scale();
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
        if (forgets && !change.after().isEmpty()) {
            change.removed().forEach(row -> batch.deleted.add(member, row.surrogateKey()));
        } else {
            change.removed().forEach(this::delete);
        }
        List<VersionRow> anew = new ArrayList<>(change.added());
        for (int index = 0; index < change.replaced().size(); index++) {
            VersionRow old = change.replaced().get(index);
            VersionRow row = change.rewritten().get(index);
            Version shown = change.overwrite()
                    .map(overwrite -> overwrite.over(old.version()))
                    .orElse(old.version());
            boolean keepsIssue = row.issuedFrom().equals(old.issuedFrom());
            if (keepsIssue && shown.equals(row.version())) {
                continue;
            }
            if (!keepsIssue || !row.version().differsAtMostInEndAndNumber(shown) || !time.equals(row.updatedAt())) {
                delete(old);
                anew.add(row);
            } else if (isMerelyClosed(old, row, change)) {
                batch.closed.add(row);
            } else {
                batch.ended.add(row);
                batch.replaced.add(member, row.surrogateKey());
            }
        }
        anew.forEach(this::insert);
    }

    /** Starts writing what has been collected. */
    public void send() {
        Batch full = batch;
        if (full.bytes() > 0) {
            batch = new Batch();
            steps.add(() -> write(full), full.bytes());
        }
    }

    public long widestRow() {
        return widestRow;
    }

    /** Without a past row, the change feed finds the member only by the row that it gained. */
    private static boolean isMerelyClosed(VersionRow old, VersionRow row, MemberChange change) {
        return old.version().validTo().isOpen()
                && old.updatedAt() == null
                && old.version().number() == row.version().number()
                && Objects.equals(old.version().deletedAt(), row.version().deletedAt())
                && !change.added().isEmpty();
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
        SqlFragment thisRevision = SqlFragment.value(revision);
        full.replaced.change(
                tables, keys -> SqlFragment.of(new StoredVersions(tables).copyToPast("?") + " where", revision));
        full.deleted.change(tables, keys -> SqlFragment.format("delete from %s where", tables.version()));
        end(full.closed, keys -> SqlFragment.format("closed_revision = %s", thisRevision));
        end(
                full.ended,
                keys -> SqlFragment.format(
                        "written_revision = %s, %s, %s",
                        thisRevision, full.ended.deletedAt(keys), full.ended.number(keys)));
        full.unretired.change(
                tables,
                keys -> SqlFragment.format(
                        "update %s set revived_revision = %s where revived_revision is null and",
                        tables.retired(), thisRevision));
        full.retired.copyTo(
                tables.jdbc(), tables.retired() + " (member_key, surrogate_key, issued_from, retired_revision)");
        full.written.copyTo(tables.jdbc(), tables.version() + " (" + layout.writtenColumns() + ")");
    }

    private void end(VersionEnds ends, Function<long[], SqlFragment> otherAssignments) {
        ends.rows()
                .change(
                        tables,
                        keys -> SqlFragment.format(
                                "update %s set %s, row_updated_at = %s, %s where",
                                tables.version(),
                                ends.validTo(keys),
                                SqlFragment.value(Sql.parameter(time)),
                                otherAssignments.apply(keys)));
    }
}
