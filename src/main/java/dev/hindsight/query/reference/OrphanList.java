package dev.hindsight.query.reference;

import dev.hindsight.history.keys.VersionRow;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.KeyCodec;
import dev.hindsight.model.definition.Reference;
import dev.hindsight.model.value.ByteReader;
import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.output.TableColumn;
import dev.hindsight.query.DimensionAtRevision;
import dev.hindsight.query.list.PagedList;
import dev.hindsight.store.reference.ParentLookup;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Each living member's references that have values and find no real parent, by key and then in the definition's order. */
final class OrphanList implements PagedList<Link, OrphanList.OrphanJson> {

    @Schema(name = "Orphan", description = "A living member whose reference finds no real parent")
    record OrphanJson(
            Map<String, @Nullable Object> key,
            @Schema(example = "category") String reference,

            @Schema(description = "The key that it names, under the parent's names")
            Map<String, @Nullable Object> parentKey) {}

    private final LinkScan scan;
    private final Definition definition;
    private final KeyCodec keys;
    private final List<Reference> references;
    private final List<DimensionAtRevision> parents;
    private final Instant time;

    /** The parents' key columns. References share one of the same name, which is text if their types differ. */
    private final Map<String, ColumnType> parentColumns = new LinkedHashMap<>();

    /** Takes one parent for each reference. */
    OrphanList(LinkScan scan, List<Reference> references, List<DimensionAtRevision> parents, Instant time) {
        this.scan = scan;
        this.references = references;
        this.parents = parents;
        this.time = time;
        definition = scan.reading().definition();
        keys = new KeyCodec(definition);
        parents.stream()
                .flatMap(parent -> parent.definition().keyColumns().stream())
                .forEach(column -> parentColumns.merge(
                        column.name(), column.type(), (one, other) -> one == other ? one : ColumnType.TEXT));
    }

    /** A position starts with the parents' revisions, since a parent can change without a new revision of its child. */
    @Override
    public Slice<Link> slice(@Nullable ByteReader position, int limit) {
        if (references.isEmpty()) {
            return new Slice<>(List.of(), null);
        }
        Map<Long, Long> revisions = new HashMap<>();
        parents.forEach(parent -> revisions.put(parent.dimension().id(), parent.revision()));
        if (position != null) {
            for (long left = position.varint(); left > 0; left--) {
                revisions.put(position.varint(), position.varint());
            }
        }
        List<ParentLookup> lookups = parents.stream()
                .map(parent -> parent.at(Objects.requireNonNull(
                                revisions.get(parent.dimension().id())))
                        .parentLookup(time, List.of(), LinkScan.REMEMBERED_BYTES / parents.size()))
                .toList();

        Slice<Link> slice = scan.slice(position, limit, batch -> orphansAmong(batch, lookups));
        if (slice.next() == null) {
            return slice;
        }
        ByteWriter next = new ByteWriter().varint(revisions.size());
        revisions.forEach((dimension, revision) -> next.varint(dimension).varint(revision));
        return new Slice<>(slice.entries(), next.bytes(slice.next().drain()));
    }

    private LinkScan.Links orphansAmong(List<VersionRow> batch, List<ParentLookup> lookups) {
        Map<MemberKey, List<Link>> orphans = new HashMap<>();
        for (int place = 0; place < references.size(); place++) {
            ParentLookup lookup = lookups.get(place);
            int[] positions = definition.positionsOf(definition.columnsOf(references.get(place)));
            List<Link> named = new ArrayList<>();
            for (VersionRow row : batch) {
                MemberKey parentKey = lookup.keyIn(row, positions);
                if (parentKey != null) {
                    named.add(new Link(row.member(), place, parentKey));
                }
            }
            Map<MemberKey, ParentLookup.Found> found =
                    lookup.findAll(named.stream().map(Link::other).collect(Collectors.toSet()));
            for (Link link : named) {
                ParentLookup.Found parent = found.get(link.other());
                if (parent == null || !parent.isReal()) {
                    orphans.computeIfAbsent(link.member(), any -> new ArrayList<>())
                            .add(link);
                }
            }
        }
        return (row, fromPlace, wanted) -> orphans.getOrDefault(row.member(), List.of()).stream()
                .filter(link -> link.place() >= fromPlace)
                .toList();
    }

    @Override
    public long ownWeight() {
        return LinkScan.REMEMBERED_BYTES;
    }

    @Override
    public OrphanJson json(Link orphan) {
        return new OrphanJson(
                keys.named(orphan.member()), references.get(orphan.place()).name(), parentKey(orphan));
    }

    @Override
    public List<TableColumn> columns() {
        return scan.keyAnd(Stream.concat(
                Stream.of(TableColumn.text("reference")),
                parentColumns.entrySet().stream()
                        .map(column -> new TableColumn("parent_" + column.getKey(), column.getValue()))));
    }

    @Override
    public List<@Nullable Object> row(Link orphan) {
        List<@Nullable Object> row = new ArrayList<>(keys.decode(orphan.member()));
        row.add(references.get(orphan.place()).name());
        Map<String, @Nullable Object> parentKey = parentKey(orphan);
        parentColumns.forEach((name, type) -> {
            Object value = parentKey.get(name);
            row.add(value != null && type == ColumnType.TEXT ? ColumnType.text(value) : value);
        });
        return row;
    }

    private Map<String, @Nullable Object> parentKey(Link orphan) {
        return new KeyCodec(parents.get(orphan.place()).definition()).named(orphan.other());
    }
}
