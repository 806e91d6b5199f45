package dev.hindsight.query.reference;

import dev.hindsight.history.keys.VersionRow;
import dev.hindsight.model.value.ByteReader;
import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.output.TableColumn;
import dev.hindsight.query.DimensionAtRevision;
import dev.hindsight.query.list.PagedList;
import dev.hindsight.query.version.Criteria;
import dev.hindsight.store.revision.RowBatch;
import dev.hindsight.store.revision.VersionCursor;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Goes through some members in key order, a batch at a time, until their links fill a slice. */
record LinkScan(DimensionAtRevision reading, Criteria.Rows members) {

    /** The heap for the parents that a list remembers while it reads a slice. */
    static final long REMEMBERED_BYTES = 24 << 20;

    private static final int MIN_BATCH = 16;
    private static final int MAX_BATCH = 2000;

    /** Reads what it takes to tell the links of some members. */
    interface Linker {
        Links prepare(List<VersionRow> batch);
    }

    interface Links {
        /** A member's links from a place on, in order. Those beyond the first {@code wanted} may be left out. */
        List<Link> of(VersionRow member, int fromPlace, int wanted);
    }

    PagedList.Slice<Link> slice(@Nullable ByteReader position, int limit, Linker linker) {
        // The position names its member too, since an erasure may have removed that one meanwhile.
        MemberKey done = position == null ? MemberKey.LOWEST : new MemberKey(position.sized());
        MemberKey begun = position == null ? MemberKey.LOWEST : new MemberKey(position.sized());
        int nextPlace = position == null ? 0 : (int) position.varint();

        List<Link> found = new ArrayList<>();
        long room = reading.pageBytes();
        long seen = 0;
        RowBatch batch;
        do {
            int size = batchSize(limit + 1 - found.size(), seen, found.size());
            batch = members.after(VersionCursor.after(done), size);
            Links links = linker.prepare(batch.rows());
            for (VersionRow row : batch.rows()) {
                for (Link link : links.of(row, row.member().equals(begun) ? nextPlace : 0, limit + 1 - found.size())) {
                    if (found.size() == limit || (room <= 0 && !found.isEmpty())) {
                        return new PagedList.Slice<>(
                                found,
                                new ByteWriter()
                                        .sized(done.bytes())
                                        .sized(link.member().bytes())
                                        .varint(link.place()));
                    }
                    found.add(link);
                    room -= link.weight();
                }
                done = row.member();
            }
            seen += batch.rows().size();
        } while (batch.hasMore());
        return new PagedList.Slice<>(found, null);
    }

    /** As many members as should give the wanted links, to judge by those so far. */
    private static int batchSize(int wanted, long seen, int found) {
        return (int) Math.min(MIN_BATCH + wanted * seen / (found + 1), MAX_BATCH);
    }

    /** A table's columns: the member's key, and then some others. One whose name is taken gets a leading underscore. */
    List<TableColumn> keyAnd(Stream<TableColumn> others) {
        Map<String, ColumnType> types = new LinkedHashMap<>();
        reading.definition().keyColumns().forEach(column -> types.put(column.name(), column.type()));
        others.forEachOrdered(column -> {
            String name = column.name();
            while (types.putIfAbsent(name, column.type()) != null) {
                name = "_" + name;
            }
        });
        return types.entrySet().stream()
                .map(column -> new TableColumn(column.getKey(), column.getValue()))
                .toList();
    }
}
