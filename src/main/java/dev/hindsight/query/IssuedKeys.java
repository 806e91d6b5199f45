package dev.hindsight.query;

import dev.hindsight.history.RetiredKeys;
import dev.hindsight.history.VersionRow;
import dev.hindsight.model.ByteReader;
import dev.hindsight.model.ByteWriter;
import dev.hindsight.model.ErrorCode;
import dev.hindsight.model.MemberKey;
import dev.hindsight.model.SurrogateKey;
import dev.hindsight.model.SystemColumn;
import dev.hindsight.model.Tick;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.Sql;
import dev.hindsight.store.SqlFragment;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowMapper;

/** Where surrogate keys lead, and the list of those whose versions are gone. */
final class IssuedKeys implements Listing<IssuedKeys.RetiredKey, IssuedKeys.RetiredKey> {

    @Schema(description = "A key whose version is gone")
    record RetiredKey(
            long surrogateKey,

            @Schema(description = "-1 for the unknown member")
            long resolvesTo) {}

    /** An erased member's key has neither member nor start. */
    private record Gone(
            long key, @Nullable MemberKey member, @Nullable Tick issuedFrom) {}

    private final DimensionAtRevision reading;
    private final VersionScan scan;

    IssuedKeys(DimensionAtRevision reading, VersionScan scan) {
        this.reading = reading;
        this.scan = scan;
    }

    VersionRow resolve(long key) {
        // A key's member is known from its version, or from its retirement, at any revision.
        DimensionTables tables = reading.tables();
        String sql =
                "select member_key from %s where surrogate_key = ? union all select member_key from %s where surrogate_key = ? limit 1";
        Optional<MemberKey> member = tables
                .jdbc()
                .query(
                        sql.formatted(tables.version(), tables.retired()),
                        (row, number) -> new MemberKey(row.getBytes(1)),
                        key,
                        key)
                .stream()
                .findFirst();
        Optional<VersionRow> own = member.flatMap(
                found -> scan.last(reading, SqlFragment.member(found).and(SqlFragment.of("surrogate_key = ?", key))));
        if (own.isPresent()) {
            return own.get();
        }
        List<Gone> gone = gone("surrogate_key = ?", key, 1);
        if (gone.isEmpty() && key != SurrogateKey.UNKNOWN.value()) {
            throw ErrorCode.NOT_FOUND.problem(
                    "Surrogate key " + key + " had not been issued by revision " + reading.revision() + ".");
        }
        return gone.stream()
                .findFirst()
                .map(Gone::issuedFrom)
                .flatMap(start -> member.flatMap(found -> RetiredKeys.resolve(start, scan.ofMember(reading, found))))
                .orElseThrow(() -> ErrorCode.GONE.problem("Surrogate key " + key
                        + " resolves to the unknown member: its member was erased, or has no versions left."));
    }

    @Override
    public Slice<RetiredKey> slice(@Nullable ByteReader position, int limit) {
        List<Gone> gone = gone("surrogate_key > ?", position == null ? 0 : position.varint(), limit + 1);
        byte[][] members = gone.stream()
                .map(Gone::member)
                .filter(Objects::nonNull)
                .map(MemberKey::bytes)
                .toArray(byte[][]::new);
        Map<MemberKey, List<VersionRow>> versions = scan
                .ofMembers(
                        reading,
                        SqlFragment.of("member_key = any (?)", (Object) members),
                        VersionCursor.START,
                        Integer.MAX_VALUE)
                .stream()
                .collect(Collectors.groupingBy(VersionRow::member));
        List<RetiredKey> keys = gone.stream()
                .map(key -> new RetiredKey(
                        key.key(),
                        Optional.ofNullable(key.issuedFrom())
                                .flatMap(start ->
                                        RetiredKeys.resolve(start, versions.getOrDefault(key.member(), List.of())))
                                .map(VersionRow::surrogateKey)
                                .orElse(SurrogateKey.UNKNOWN)
                                .value()))
                .toList();
        return Slice.of(keys, limit, key -> new ByteWriter().varint(key.surrogateKey()));
    }

    private List<Gone> gone(String condition, long key, int limit) {
        String sql = """
                (select surrogate_key, member_key, issued_from from %1$s
                 where %2$s and retired_revision <= %3$d and (revived_revision is null or revived_revision > %3$d)
                 order by surrogate_key limit %4$d)
                union all
                (select surrogate_key, null, null from hindsight.erased_version
                 where %2$s and dimension_id = %5$d and written_revision <= %3$d
                 group by surrogate_key order by surrogate_key limit %4$d)
                order by surrogate_key limit %4$d
                """.formatted(
                        reading.tables().retired(),
                        condition,
                        reading.revision(),
                        limit,
                        reading.dimension().id());
        RowMapper<Gone> mapper = (row, number) -> {
            byte[] member = row.getBytes(2);
            return new Gone(
                    row.getLong(1),
                    member == null ? null : new MemberKey(member),
                    Sql.readTick(row, 3, reading.scale()));
        };
        return reading.tables().jdbc().query(sql, mapper, key, key);
    }

    @Override
    public RetiredKey json(RetiredKey key) {
        return key;
    }

    @Override
    public List<String> csvHeader() {
        return List.of(reading.definition().nameOf(SystemColumn.SURROGATE_KEY), "resolves_to");
    }

    @Override
    public List<@Nullable Object> csvRow(RetiredKey key) {
        return List.of(key.surrogateKey(), key.resolvesTo());
    }
}
