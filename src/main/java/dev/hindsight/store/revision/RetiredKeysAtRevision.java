package dev.hindsight.store.revision;

import dev.hindsight.history.keys.IssuedKey;
import dev.hindsight.history.keys.RetiredKeyResolver;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.model.value.SurrogateKey;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.Sql;
import dev.hindsight.store.SqlFragment;
import dev.hindsight.store.erasure.ErasedKeys;
import dev.hindsight.store.version.StoredVersions;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The surrogate keys that had no version at a revision, and where each led. */
public final class RetiredKeysAtRevision {

    /** A key resolves to {@link SurrogateKey#UNKNOWN} if its member was erased, or has no versions. */
    public record Resolution(SurrogateKey key, SurrogateKey resolvesTo) {}

    /** An erased member's key has {@link MemberKey#LOWEST}, which has no versions. */
    private record Retired(MemberKey member, IssuedKey key) {}

    private static final int PAGE_KEYS = 5000;

    private final DimensionTables tables;
    private final long revision;

    public RetiredKeysAtRevision(DimensionTables tables, long revision) {
        this.tables = tables;
        this.revision = revision;
    }

    /** The retired keys in order, from this one on. */
    public List<Resolution> from(long firstKey, int limit) {
        return resolve(find(SqlFragment.of("surrogate_key >= ?", firstKey), limit));
    }

    /** Resolves the retired ones among these keys. */
    public List<Resolution> of(List<SurrogateKey> keys) {
        return keys.isEmpty() ? List.of() : resolve(find(SqlFragment.surrogateKeys(keys), keys.size()));
    }

    public Optional<Resolution> of(SurrogateKey key) {
        return of(List.of(key)).stream().findFirst();
    }

    /**
     * The keys that erased members' versions had at any of these revisions, in order, from this key on. A key that a version
     * has again is left out.
     */
    public List<Resolution> erasedAndHeldIn(long firstRevision, long lastRevision, long firstKey, int limit) {
        List<Resolution> found = new ArrayList<>();
        for (String from = ">= " + firstKey; found.size() < limit; ) {
            int wanted = limit - found.size();
            List<SurrogateKey> keys = tables.list(
                    SqlFragment.format("""
                            select distinct surrogate_key from hindsight.erased_version
                            where dimension_id = %s and surrogate_key %s
                              and written_revision <= %s and replaced_revision > greatest(written_revision, %s)
                            order by surrogate_key limit %s
                            """, tables.dimensionId(), from, lastRevision, firstRevision, wanted),
                    (row, number) -> new SurrogateKey(row.getLong(1)));
            found.addAll(of(keys));
            if (keys.size() < wanted) {
                break;
            }
            from = "> " + keys.get(wanted - 1).value();
        }
        return found;
    }

    /** Hands over the keys that were retired after an earlier revision. No connection is held while a page is handed over. */
    public void retiredAfter(long earlierRevision, Consumer<List<SurrogateKey>> pages) {
        search(SqlFragment.of("retired_revision > ?", earlierRevision), pages);
    }

    /** Hands over the members' keys that were retired at an earlier revision already. */
    public void retiredBy(long earlierRevision, Collection<MemberKey> members, Consumer<List<SurrogateKey>> pages) {
        if (!members.isEmpty()) {
            search(SqlFragment.members(members).and(SqlFragment.of("retired_revision <= ?", earlierRevision)), pages);
        }
    }

    private void search(SqlFragment condition, Consumer<List<SurrogateKey>> pages) {
        for (SqlFragment rest = SqlFragment.ALWAYS; ; ) {
            List<SurrogateKey> page = tables.list(
                    retired(condition.and(rest), PAGE_KEYS), (row, number) -> new SurrogateKey(row.getLong(1)));
            if (!page.isEmpty()) {
                pages.accept(page);
            }
            if (page.size() < PAGE_KEYS) {
                return;
            }
            rest = SqlFragment.of("surrogate_key > ?", page.get(PAGE_KEYS - 1).value());
        }
    }

    private SqlFragment retired(SqlFragment condition, int limit) {
        return SqlFragment.format("""
        select surrogate_key, member_key, issued_from from %1$s
        where %2$s and retired_revision <= %3$s and (revived_revision is null or revived_revision > %3$s)
        order by surrogate_key limit %4$s
        """, tables.retired(), condition, revision, limit);
    }

    private List<Retired> find(SqlFragment condition, int limit) {
        SqlFragment query = SqlFragment.format(
                """
        (%1$s)
        union all
        (select surrogate_key, ''::bytea, null from hindsight.erased_version
         where %2$s and dimension_id = %4$s and %5$s group by surrogate_key order by surrogate_key limit %3$s)
        order by surrogate_key limit %3$s
        """,
                retired(condition, limit),
                condition,
                limit,
                tables.dimensionId(),
                ErasedKeys.erasedAt(Long.toString(revision)));
        return tables.list(
                query,
                (row, number) -> new Retired(
                        new MemberKey(row.getBytes(2)),
                        new IssuedKey(
                                new SurrogateKey(row.getLong(1)),
                                Objects.requireNonNullElse(Sql.readTick(row, 3, tables.scale()), Tick.OPEN),
                                null)));
    }

    private List<Resolution> resolve(List<Retired> keys) {
        Map<MemberKey, RetiredKeyResolver> byMember = keys.stream()
                .collect(Collectors.groupingBy(
                        Retired::member,
                        Collectors.mapping(
                                Retired::key,
                                Collectors.collectingAndThen(Collectors.toList(), RetiredKeyResolver::new))));
        Function<MemberKey, RetiredKeyResolver> of = member -> Objects.requireNonNull(byMember.get(member));
        String versions = new StoredVersions(tables, List.of("member_key", "surrogate_key", "valid_from", "valid_to"))
                .at(revision);
        tables.forEachRow(
                byMember.keySet(),
                members -> SqlFragment.format(
                        "select member_key, surrogate_key, valid_to from %s version where member_key = any (%s) order by member_key, valid_from",
                        versions, members),
                row -> of.apply(new MemberKey(row.getBytes(1)))
                        .offer(
                                new SurrogateKey(row.getLong(2)),
                                Objects.requireNonNull(Sql.readTick(row, 3, tables.scale()))));
        return keys.stream()
                .map(retired -> new Resolution(
                        retired.key().key(),
                        of.apply(retired.member()).resolve(retired.key().key())))
                .toList();
    }
}
