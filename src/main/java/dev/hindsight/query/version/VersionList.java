package dev.hindsight.query.version;

import dev.hindsight.history.keys.VersionRow;
import dev.hindsight.model.value.ByteReader;
import dev.hindsight.output.TableColumn;
import dev.hindsight.output.VersionJson;
import dev.hindsight.output.VersionPresenter;
import dev.hindsight.query.DimensionAtRevision;
import dev.hindsight.query.list.FlatRows;
import dev.hindsight.query.list.PagedList;
import dev.hindsight.store.revision.RowBatch;
import dev.hindsight.store.revision.VersionCursor;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The versions that meet a condition. */
final class VersionList implements PagedList<VersionRow, VersionJson> {

    private final Criteria.Rows rows;
    private final VersionPresenter presenter;
    private final FlatRows flat;

    VersionList(DimensionAtRevision reading, FlatRows flat, Criteria.Rows rows) {
        this.rows = rows;
        presenter = reading.presenter();
        this.flat = flat;
    }

    @Override
    public Slice<VersionRow> slice(@Nullable ByteReader position, int limit) {
        RowBatch batch = rows.after(VersionCursor.read(position), limit);
        List<VersionRow> found = batch.rows();
        return new Slice<>(
                found,
                batch.hasMore() ? VersionCursor.of(found.get(found.size() - 1)).write() : null);
    }

    @Override
    public VersionJson json(VersionRow row) {
        return presenter.version(row);
    }

    @Override
    public List<TableColumn> columns() {
        return flat.columns();
    }

    @Override
    public List<@Nullable Object> row(VersionRow row) {
        return flat.values(row);
    }
}
