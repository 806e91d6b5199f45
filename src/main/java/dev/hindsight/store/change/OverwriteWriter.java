package dev.hindsight.store.change;

import dev.hindsight.history.keys.MemberChange;
import dev.hindsight.model.definition.Cell;
import dev.hindsight.model.definition.CellSet;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.platform.BackgroundSteps;
import dev.hindsight.store.CopyBuffer;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.SqlFragment;
import dev.hindsight.store.VersionLayout;
import dev.hindsight.store.version.ShownVersions;
import dev.hindsight.store.version.StoredVersions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Collects members' overwrites, and writes them in the background. {@link ShownVersions} tells what they are. */
public final class OverwriteWriter {
    private final DimensionTables tables;
    private final long revision;
    private final BackgroundSteps steps;
    private final byte[] covered;
    private final String columns;
    private List<MemberKey> replaced = new ArrayList<>();
    private CopyBuffer written = new CopyBuffer();
    private long widestRow;

    public OverwriteWriter(DimensionTables tables, long revision, BackgroundSteps steps) {
        this.tables = tables;
        this.revision = revision;
        this.steps = steps;
        List<Cell> shared = tables.definition().sharedCells();
        covered = CellSet.of(shared).toBytes();
        columns = shared.stream()
                .map(cell -> ", " + VersionLayout.columnOf(cell))
                .collect(Collectors.joining(
                        "", " (member_key, written_revision, replaced_revision, overwritten_at, covered", ")"));
    }

    /** Adds a member's change, given the stored rows that it was computed from. */
    public void add(MemberChange change, MemberVersions stored) {
        // A member that loses all its versions loses its overwrite too. If it comes back, its new rows hold its values.
        if (stored.overwritten().contains(change.member())
                && (change.overwrite().isPresent() || change.after().isEmpty())) {
            replaced.add(change.member());
        }
        change.overwrite().ifPresent(overwrite -> {
            written.row(5 + overwrite.positions().length)
                    .bytes(change.member().bytes())
                    .bigint(revision)
                    .bigint(ShownVersions.NEVER)
                    .value(overwrite.time())
                    .bytes(covered);
            for (int position : overwrite.positions()) {
                written.value(overwrite.cells().get(position));
            }
            widestRow = Math.max(widestRow, written.rowBytes());
        });
        if (written.isFull()) {
            send();
        }
    }

    public long widestRow() {
        return widestRow;
    }

    /** Starts writing what has been collected. */
    public void send() {
        if (replaced.isEmpty() && written.isEmpty()) {
            return;
        }
        List<MemberKey> members = replaced;
        CopyBuffer rows = written;
        replaced = new ArrayList<>();
        written = new CopyBuffer();
        steps.add(
                () -> {
                    tables.update(
                            members,
                            keys -> SqlFragment.format(
                                    "update %s set replaced_revision = %s where replaced_revision = %s and member_key = any (%s)",
                                    tables.overwrites(), SqlFragment.value(revision), ShownVersions.NEVER, keys));
                    rows.copyTo(tables.jdbc(), tables.standingOverwrites() + columns);
                },
                rows.size());
    }

    /**
     * Before a redefinition after which a cell is no longer shared, moves all overwrites that stand into their members'
     * version rows. No revision then shows anything else than it did.
     */
    public static void settleBefore(Definition after, DimensionTables tables, long revision) {
        CellSet sharedBefore = CellSet.of(tables.definition().sharedCells());
        CellSet sharedAfter = CellSet.of(after.sharedCells());
        boolean staysShared =
                after.cells().stream().filter(sharedBefore::contains).allMatch(sharedAfter::contains);
        if (staysShared) {
            return;
        }
        var shown = new ShownVersions(tables);
        String changes = tables.layout().storedColumns().stream()
                .filter(column -> !shown.shown(column).equals("stored." + column))
                .map(column -> column + " = " + shown.shown(column))
                .collect(Collectors.joining(", "));
        tables.jdbc().execute("""
                %1$s join %3$s overwrite using (member_key) where overwrite.written_revision > stored.written_revision;
                update %2$s stored set %4$s from %3$s overwrite where overwrite.member_key = stored.member_key;
                update %5$s set replaced_revision = %6$d where replaced_revision = %7$d
                """.formatted(
                        new StoredVersions(tables).copyToPast("overwrite.written_revision"),
                        tables.version(),
                        tables.standingOverwrites(),
                        changes,
                        tables.overwrites(),
                        revision,
                        ShownVersions.NEVER));
    }
}
