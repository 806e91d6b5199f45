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
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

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
     * The keys that erased members' versions had at any of these revisions, in order, from this key on. After a horizon there
     * may be others of theirs too. A key that a version has again is left out.
     */
    public List<Resolution> erasedAndHeldIn(long firstRevision, long lastRevision, long firstKey, int limit) {
        String orForgotten = ForgottenKeys.between(tables, firstRevision, revision)
                .filter(any -> lastRevision > 0)
                .map(ForgottenKeys::wereRetiredAndErased)
                .orElse("false");
        return resolveFound(
                firstKey,
                limit,
                (from, wanted) -> tables.list(
                        SqlFragment.format(
                                """
                        select distinct surrogate_key from hindsight.erased_version
                        where dimension_id = %1$s and erased_revision > %2$s and surrogate_key >= %4$s
                          and ((written_revision <= %3$s and replaced_revision > greatest(written_revision, %2$s)) or (%5$s))
                        order by surrogate_key limit %6$s
                        """, tables.dimensionId(), firstRevision, lastRevision, from, orForgotten, wanted),
                        (row, number) -> new SurrogateKey(row.getLong(1))));
    }

    /**
     * The keys that a copy of an earlier revision may have, and whose rows were erased or forgotten, in order, from this key on.
     * The dimension was empty at revision 0.
     */
    public List<SurrogateKey> vanishedSince(long since, long firstKey, int limit) {
        List<Resolution> forgotten = ForgottenKeys.between(tables, since, revision)
                .filter(any -> since > 0)
                .map(keys -> resolveFound(firstKey, limit, keys::perhapsHeld))
                .orElse(List.of());
        return Stream.concat(erasedAndHeldIn(since, since, firstKey, limit).stream(), forgotten.stream())
                .map(Resolution::key)
                .sorted(Comparator.comparingLong(SurrogateKey::value))
                .limit(limit)
                .toList();
    }

    /** @param search gives up to so many keys in order, from one on */
    private List<Resolution> resolveFound(
            long firstKey, int limit, BiFunction<Long, Integer, List<SurrogateKey>> search) {
        List<Resolution> found = new ArrayList<>();
        for (long from = firstKey; found.size() < limit; ) {
            int wanted = limit - found.size();
            List<SurrogateKey> keys = search.apply(from, wanted);
            found.addAll(of(keys));
            if (keys.size() < wanted || keys.get(wanted - 1).value() == Long.MAX_VALUE) {
                break;
            }
            from = keys.get(wanted - 1).value() + 1;
        }
        return found;
    }

    /** Hands over the keys that were retired after an earlier revision, with their members. Some may have come back. */
    public void forRetiredAfter(long earlierRevision, BiConsumer<SurrogateKey, MemberKey> taker) {
        tables.forEachNarrowRow(
                SqlFragment.format(
                        "select surrogate_key, member_key from %s where retired_revision between %s and %s",
                        tables.retired(), earlierRevision + 1, revision),
                row -> taker.accept(new SurrogateKey(row.getLong(1)), new MemberKey(row.getBytes(2))));
    }

    /** Hands over every key of the members that were erased or forgotten after an earlier revision, some more than once. */
    public void forErasedAfter(long earlierRevision, Consumer<SurrogateKey> taker) {
        tables.forEachNarrowRow(
                SqlFragment.format(
                        "select surrogate_key from hindsight.erased_version where dimension_id = %s and erased_revision between %s and %s",
                        tables.dimensionId(), earlierRevision + 1, revision),
                row -> taker.accept(new SurrogateKey(row.getLong(1))));
    }

    /** Hands over the members' retired keys. No connection is held while a page is handed over. */
    public void forThoseOf(Collection<MemberKey> members, Consumer<List<SurrogateKey>> pages) {
        SqlFragment condition = SqlFragment.members(members);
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
