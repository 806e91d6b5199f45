package dev.hindsight.query;

import dev.hindsight.history.VersionRow;
import dev.hindsight.model.ByteReader;
import dev.hindsight.output.VersionJson;
import dev.hindsight.output.VersionPresenter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The versions that meet a condition. */
final class VersionListing implements Listing<VersionRow, VersionJson> {

    /** Gives up to so many rows after a place. */
    interface Rows {
        List<VersionRow> after(VersionCursor place, int limit);
    }

    private final Rows rows;
    private final VersionPresenter presenter;
    private final FlatRows flat;

    VersionListing(DimensionAtRevision reading, FlatRows flat, Rows rows) {
        this.rows = rows;
        presenter = reading.presenter();
        this.flat = flat;
    }

    @Override
    public Slice<VersionRow> slice(@Nullable ByteReader position, int limit) {
        return Slice.of(
                rows.after(VersionCursor.read(position), limit + 1),
                limit,
                row -> VersionCursor.of(row).write());
    }

    @Override
    public VersionJson json(VersionRow row) {
        return presenter.version(row);
    }

    @Override
    public List<String> csvHeader() {
        return flat.names();
    }

    @Override
    public List<@Nullable Object> csvRow(VersionRow row) {
        return flat.values(row);
    }
}
