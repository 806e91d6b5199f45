package dev.hindsight.delivery.rows;

import dev.hindsight.history.keys.VersionRow;
import dev.hindsight.model.value.SurrogateKey;
import dev.hindsight.store.SqlFragment;
import dev.hindsight.store.revision.RetiredKeysAtRevision;
import dev.hindsight.store.revision.RowBatch;
import dev.hindsight.store.revision.VersionConditions;
import dev.hindsight.store.revision.VersionCursor;
import dev.hindsight.store.revision.VersionsAtRevision;
import dev.hindsight.store.version.KeyOwners;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;

/** Reads version rows a page at a time. No connection is held while a page is handed over. */
record VersionPages(VersionsAtRevision versions, KeyOwners owners) {

    static final int ROWS = 10_000;

    void forAll(SqlFragment condition, Consumer<List<VersionRow>> pages) {
        forEach(after -> versions.page(condition, after, ROWS), pages);
    }

    /** The condition must name its members. */
    void forMembers(SqlFragment condition, Consumer<List<VersionRow>> pages) {
        forEach(after -> versions.pageOfMember(condition, after, ROWS), pages);
    }

    /** Puts each key with the version that it leads to, if there is one. */
    void putResolved(List<RetiredKeysAtRevision.Resolution> resolutions, RelationRows.Sink sink) {
        Map<SurrogateKey, List<SurrogateKey>> waiting = new HashMap<>();
        resolutions.forEach(resolution -> waiting.computeIfAbsent(resolution.resolvesTo(), any -> new ArrayList<>())
                .add(resolution.key()));
        forMembers(VersionConditions.withKeys(owners.of(waiting.keySet())), page -> {
            for (VersionRow row : page) {
                Objects.requireNonNull(waiting.remove(row.surrogateKey())).forEach(key -> sink.put(key, row));
            }
        });
        waiting.values().forEach(keys -> keys.forEach(key -> sink.put(key, null)));
    }

    static VersionRow last(List<VersionRow> rows) {
        return rows.get(rows.size() - 1);
    }

    private static void forEach(Function<VersionCursor, RowBatch> reader, Consumer<List<VersionRow>> pages) {
        RowBatch batch = reader.apply(VersionCursor.START);
        pages.accept(batch.rows());
        while (batch.hasMore()) {
            batch = reader.apply(VersionCursor.of(last(batch.rows())));
            pages.accept(batch.rows());
        }
    }
}
