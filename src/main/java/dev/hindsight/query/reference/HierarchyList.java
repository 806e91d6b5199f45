package dev.hindsight.query.reference;

import dev.hindsight.history.keys.VersionRow;
import dev.hindsight.model.definition.KeyCodec;
import dev.hindsight.model.value.ByteReader;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.output.TableColumn;
import dev.hindsight.query.list.PagedList;
import io.swagger.v3.oas.annotations.media.Schema;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Each valid member with itself and each of its ancestors, by key and then depth. */
final class HierarchyList implements PagedList<Link, HierarchyList.AncestorJson> {

    @Schema(name = "Ancestor", description = "A member, and one member on its way up")
    record AncestorJson(
            Map<String, @Nullable Object> key,
            Map<String, @Nullable Object> ancestor,

            @Schema(description = "0 for the member itself, and 1 for its parent")
            int depth) {}

    private final LinkScan scan;
    private final KeyCodec keys;
    private final Supplier<WaysUp> newWays;
    private final @Nullable MemberKey ancestor;

    /** An export's slices share most of their ancestors. They are held softly, so that a slow client cannot tie up the heap. */
    private SoftReference<WaysUp> lastWays = new SoftReference<>(null);

    /** Lists only the rows with one ancestor, unless that is null. */
    HierarchyList(LinkScan scan, Supplier<WaysUp> newWays, @Nullable MemberKey ancestor) {
        this.scan = scan;
        this.newWays = newWays;
        this.ancestor = ancestor;
        keys = new KeyCodec(scan.reading().definition());
    }

    @Override
    public Slice<Link> slice(@Nullable ByteReader position, int limit) {
        WaysUp ways = Objects.requireNonNullElseGet(lastWays.get(), newWays);
        lastWays = new SoftReference<>(ways);
        return scan.slice(position, limit, batch -> {
            ways.prepare(batch);
            return (row, fromDepth, wanted) -> links(ways, row, fromDepth, wanted);
        });
    }

    private List<Link> links(WaysUp ways, VersionRow row, int fromDepth, int wanted) {
        if (ancestor != null) {
            OptionalInt depth = ways.depthOf(ancestor, row);
            return depth.isPresent() ? List.of(new Link(row.member(), depth.getAsInt(), ancestor)) : List.of();
        }
        // A way that goes on from an earlier slice is walked from its start, to know which members would repeat.
        List<MemberKey> way = ways.of(row, fromDepth + wanted - 1L);
        return IntStream.range(fromDepth, way.size())
                .mapToObj(depth -> new Link(row.member(), depth, way.get(depth)))
                .toList();
    }

    @Override
    public long ownWeight() {
        return LinkScan.REMEMBERED_BYTES;
    }

    @Override
    public AncestorJson json(Link link) {
        return new AncestorJson(keys.named(link.member()), keys.named(link.other()), link.place());
    }

    @Override
    public List<TableColumn> columns() {
        return scan.keyAnd(Stream.concat(
                scan.reading().definition().keyColumns().stream()
                        .map(column -> new TableColumn("ancestor_" + column.name(), column.type())),
                Stream.of(new TableColumn("depth", ColumnType.INTEGER))));
    }

    @Override
    public List<@Nullable Object> row(Link link) {
        List<@Nullable Object> row = new ArrayList<>(keys.decode(link.member()));
        row.addAll(keys.decode(link.other()));
        row.add((long) link.place());
        return row;
    }
}
