package dev.hindsight.source.flag;

import dev.hindsight.catalog.loads.Load;
import dev.hindsight.model.value.ByteReader;
import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.platform.Tuning;
import dev.hindsight.platform.sort.ExternalSorter;
import dev.hindsight.platform.sort.MemberCursor;
import dev.hindsight.platform.sort.MemberRecord;
import dev.hindsight.remote.read.RemoteRows;
import dev.hindsight.remote.read.RemoteSession;
import dev.hindsight.remote.read.RemoteSql;
import dev.hindsight.source.declared.SyncFlag;
import dev.hindsight.source.read.OpenSource;
import dev.hindsight.source.read.RowFeeder;
import dev.hindsight.source.read.RowSelection;
import dev.hindsight.source.read.SourceRelation;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The rows whose sync flag is pending. Each row's mark is kept in a temporary file, until its flag is set. */
public final class PendingRows implements RowSelection {

    /** The rows that a committed load has taken. */
    public final class Loaded {

        private final FlaggedTable table;

        private Loaded(FlaggedTable table) {
            this.table = table;
        }

        /** Commits as it goes, so that the source's own writers wait for a few rows at most. */
        void setDone(RemoteSession session) throws SQLException {
            MemberCursor cursor = marks.sorted();
            for (List<FlaggedTable.RowMark> some = next(cursor); !some.isEmpty(); some = next(cursor)) {
                table.setDone(session, some);
            }
        }

        private List<FlaggedTable.RowMark> next(MemberCursor cursor) {
            List<FlaggedTable.RowMark> some = new ArrayList<>();
            for (MemberRecord record; some.size() < table.rowsPerUpdate() && (record = cursor.next()) != null; ) {
                var payload = new ByteReader(record.payload());
                if (!rejectedRows.contains(payload.varint())) {
                    some.add(new FlaggedTable.RowMark(record.member().bytes(), payload.sizedText()));
                }
            }
            return some;
        }
    }

    private final SyncFlag flag;
    private final ExternalSorter marks;
    private @Nullable FlaggedTable table;
    private Set<Long> rejectedRows = Set.of();

    public PendingRows(SyncFlag flag, Tuning tuning) {
        this.flag = flag;
        marks = new ExternalSorter(tuning);
    }

    /** A row that the read misses stays pending, so the source's writers need not be held up. */
    @Override
    public void read(OpenSource source) throws SQLException {
        source.session().beginReading(source.zone());
        SourceRelation.Table relation = source.table();
        table = new FlaggedTable(relation, flag, source);
        RemoteSql select = table.selectPending();
        RemoteRows rows = source.open(source.choosesAmongDuplicates() ? relation.ordered(select) : select);
        RowFeeder feeder = source.feeder(rows, table.dataFieldsOf(rows));
        while (rows.next()) {
            long number = feeder.feed();
            FlaggedTable.RowMark mark = table.markOf(rows);
            marks.add(new MemberRecord(
                    new MemberKey(mark.locator()),
                    new ByteWriter()
                            .varint(number)
                            .sized(mark.digest().getBytes(StandardCharsets.UTF_8))
                            .drain()));
        }
    }

    @Override
    public boolean hasNewRows(Set<Long> rejectedRows) {
        return marks.size() > rejectedRows.size();
    }

    @Override
    public void beforeCommit(Load load, Set<Long> rejectedRows) {
        this.rejectedRows = rejectedRows;
    }

    /** The rows whose flags are to be set. Empty if there are none, as when the run was a repeat and read nothing. */
    public Optional<Loaded> loaded() {
        return Optional.ofNullable(table)
                .filter(any -> hasNewRows(rejectedRows))
                .map(Loaded::new);
    }

    @Override
    public void close() {
        marks.close();
    }
}
