package dev.hindsight.query.merge;

import dev.hindsight.model.definition.FieldNames;
import dev.hindsight.model.definition.KeyCodec;
import dev.hindsight.model.value.ByteReader;
import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.output.TableColumn;
import dev.hindsight.query.DimensionAtRevision;
import dev.hindsight.query.list.PagedList;
import dev.hindsight.store.merge.Groups;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The merged members of all groups, or of one survivor's, in key order. As a file, it can be loaded with {@code mode=merge}. */
record MergeList(DimensionAtRevision reading, KeyCodec keys, Optional<MemberKey> survivor)
        implements PagedList<Groups.Listed, MergeList.MergeJson> {

    @Schema(name = "Merge", description = "A member that is the same thing as another")
    record MergeJson(
            Map<String, @Nullable Object> key,

            @Schema(description = "The member that its own row names")
            Map<String, @Nullable Object> into,

            @Schema(description = "The last member on that way that has a real version, or else itself")
            Map<String, @Nullable Object> survivor,

            @Schema(description = "A date at day grain, and otherwise an instant in UTC", example = "2024-03-01")
            String at,

            long loadId) {}

    @Override
    public Slice<Groups.Listed> slice(@Nullable ByteReader position, int limit) {
        MemberKey after = position == null ? MemberKey.LOWEST : new MemberKey(position.sized());
        return Slice.of(
                reading.groups().after(after, limit + 1, survivor),
                limit,
                merge -> new ByteWriter().sized(merge.row().member().bytes()));
    }

    @Override
    public MergeJson json(Groups.Listed merge) {
        return new MergeJson(
                keys.named(merge.row().member()),
                keys.named(into(merge)),
                keys.named(merge.survivor()),
                time(merge).toString(),
                merge.loadId());
    }

    @Override
    public List<TableColumn> columns() {
        Stream<TableColumn> members = Stream.of("", FieldNames.INTO, FieldNames.SURVIVOR)
                .flatMap(prefix -> reading.definition().keyColumns().stream()
                        .map(column -> new TableColumn(prefix + column.name(), column.type())));
        return Stream.concat(
                        members,
                        Stream.of(
                                new TableColumn(
                                        FieldNames.EFFECTIVE_AT, reading.scale().validityType()),
                                new TableColumn(FieldNames.LOAD_ID, ColumnType.INTEGER)))
                .toList();
    }

    @Override
    public List<@Nullable Object> row(Groups.Listed merge) {
        List<@Nullable Object> row = new ArrayList<>();
        Stream.of(merge.row().member(), into(merge), merge.survivor())
                .forEach(member -> row.addAll(keys.decode(member)));
        row.add(time(merge));
        row.add(merge.loadId());
        return row;
    }

    private static MemberKey into(Groups.Listed merge) {
        return Objects.requireNonNull(merge.row().into());
    }

    private Object time(Groups.Listed merge) {
        return reading.scale().showLoadTime(merge.row().time());
    }
}
