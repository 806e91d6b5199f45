package dev.hindsight.delivery.rows;

import dev.hindsight.model.definition.KeyCodec;
import dev.hindsight.model.definition.SystemColumn;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.query.DimensionAtRevision;
import dev.hindsight.relations.Hierarchy;
import dev.hindsight.store.reference.TypedRows;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/** The rows of the relation {@code hierarchy}. A table needs a primary key, so each gets a hash of what tells it from the others. */
final class HierarchyRows {

    /** No column of a dimension starts with an underscore. */
    private static final RelationColumn ROW_ID =
            new RelationColumn("row_id", "_row_id", ColumnType.INTEGER, RelationColumn.Role.PRIMARY_KEY);

    private final DimensionAtRevision reading;
    private final Hierarchy hierarchy;
    private final List<Hierarchy.Field> fields;
    private final KeyCodec keys;
    private final int keyParts;

    HierarchyRows(DimensionAtRevision reading) {
        this.reading = reading;
        hierarchy = new Hierarchy(reading.definition());
        fields = hierarchy.fields();
        keys = new KeyCodec(reading.definition());
        keyParts = reading.definition().key().size();
    }

    List<RelationColumn> columns() {
        List<RelationColumn> columns = new ArrayList<>();
        for (Hierarchy.Field field : fields) {
            boolean indexed = reading.definition().key().contains(field.name())
                    || field.identity().equals(SystemColumn.VALID_FROM.defaultName());
            columns.add(new RelationColumn(
                    field.identity(),
                    field.name(),
                    field.type(),
                    indexed ? RelationColumn.Role.INDEXED : RelationColumn.Role.PLAIN));
        }
        columns.add(ROW_ID);
        return columns;
    }

    /** A dimension that has lost its last reference to itself has no rows. A run that failed would keep erasures from the table. */
    void readAll(RelationRows.Table table) {
        if (!hierarchy.exists()) {
            return;
        }
        new TypedRows(reading.tables())
                .forEach(
                        hierarchy.at(reading.revision(), reading.tables()),
                        fields.stream().map(Hierarchy.Field::type).toList(),
                        values -> {
                            values.add(idOf(values));
                            table.add(values, /* stays= */ true);
                        });
    }

    /** A member has one ancestor at a depth and a time, so the ancestor and the end may change in place. */
    private long idOf(List<@Nullable Object> values) {
        int depth = 1 + 2 * keyParts;
        MemberKey member = Objects.requireNonNull(keys.memberOf(values.subList(1, 1 + keyParts)));
        MemberKey place = KeyCodec.encode(IntStream.of(0, depth, depth + 1)
                .mapToObj(at -> Objects.requireNonNull(values.get(at)))
                .toList());
        MessageDigest digest = DigestUtils.getSha256Digest();
        digest.update(place.bytes());
        return ByteBuffer.wrap(digest.digest(member.bytes())).getLong();
    }
}
