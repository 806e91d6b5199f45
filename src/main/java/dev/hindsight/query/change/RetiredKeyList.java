package dev.hindsight.query.change;

import dev.hindsight.model.definition.SystemColumn;
import dev.hindsight.model.value.ByteReader;
import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.output.TableColumn;
import dev.hindsight.query.DimensionAtRevision;
import dev.hindsight.query.list.PagedList;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The surrogate keys whose versions are gone, and where each leads. */
final class RetiredKeyList implements PagedList<RetiredKeyList.RetiredKey, RetiredKeyList.RetiredKey> {

    @Schema(description = "A key whose version is gone")
    record RetiredKey(
            long surrogateKey,

            @Schema(description = "-1 for the unknown member")
            long resolvesTo) {}

    private final DimensionAtRevision reading;

    RetiredKeyList(DimensionAtRevision reading) {
        this.reading = reading;
    }

    /** A slice that has a next one does not end with the highest key, so adding one to that cannot overflow. */
    @Override
    public Slice<RetiredKey> slice(@Nullable ByteReader position, int limit) {
        List<RetiredKey> keys =
                reading
                        .retiredKeys()
                        .from(position == null ? Long.MIN_VALUE : position.varint() + 1, limit + 1)
                        .stream()
                        .map(retired -> new RetiredKey(
                                retired.key().value(), retired.resolvesTo().value()))
                        .toList();
        return Slice.of(keys, limit, key -> new ByteWriter().varint(key.surrogateKey()));
    }

    @Override
    public RetiredKey json(RetiredKey key) {
        return key;
    }

    @Override
    public List<TableColumn> columns() {
        return List.of(
                new TableColumn(reading.definition().nameOf(SystemColumn.SURROGATE_KEY), ColumnType.INTEGER),
                new TableColumn("resolves_to", ColumnType.INTEGER));
    }

    @Override
    public List<@Nullable Object> row(RetiredKey key) {
        return List.of(key.surrogateKey(), key.resolvesTo());
    }
}
