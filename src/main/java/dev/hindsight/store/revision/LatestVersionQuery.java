package dev.hindsight.store.revision;

import dev.hindsight.history.keys.VersionRow;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.Sql;
import dev.hindsight.store.SqlFragment;
import dev.hindsight.store.VersionLayout;
import dev.hindsight.store.version.ShownVersions;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Optional;

/**
 * Reads a member's version in one statement, which finds nothing once the dimension has moved on from the revision that
 * it was made for. It is not for a cluster.
 */
public final class LatestVersionQuery {

    private final DimensionTables tables;

    private final long revision;
    private final Instant revisedAt;
    private final String sql;

    /** The revision's time tells it from another with its number, which a database that was restored may have made. */
    public LatestVersionQuery(DimensionTables tables, long revision, Instant revisedAt) {
        this.tables = tables;

        this.revision = revision;
        this.revisedAt = revisedAt;
        sql = """
                select %s from %s version
                where member_key = ? and %s
                    and exists (select from hindsight.dimension where id = %d and revision = ? and revised_at = ?)
                order by valid_from desc limit 1
                """.formatted(
                        tables.layout().selectList(),
                        new ShownVersions(tables).latest(),
                        VersionLayout.validAt("?"),
                        tables.dimensionId());
    }

    public Optional<VersionRow> validAt(MemberKey member, Instant time) {
        Object tick = Sql.parameter(tables.scale().cut(time), tables.scale());
        var query = SqlFragment.of(sql, member.bytes(), tick, tick, revision, revisedAt.atOffset(ZoneOffset.UTC));
        return tables.list(query, (row, number) -> tables.layout().read(row)).stream()
                .findFirst();
    }
}
