package dev.hindsight.store.revision;

import dev.hindsight.model.value.MemberKey;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.SqlFragment;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Finds the members whose rows changed since a revision, at a cost that follows the changes. No index covers the
 * revision that wrote a version, since closing one must stay an update within its page. But a row that came has a new
 * key, or one whose retirement ended. One that changed or went is in the past, has a new overwrite, or was merely closed
 * by one that came. One that was forgotten has a retired key.
 */
final class ChangedMembers {

    /** So many changes are listed for any page, unless they are a large share of all versions. */
    private static final int FEW_CHANGES = 20_000;

    /** What it costs to walk past a version, in the time that it takes to list a change. */
    private static final int COST_OF_WALKING = 4;

    private static final long MAX_BYTES = 24 << 20;
    private static final long BYTES_PER_MEMBER = 96;

    private static final int VERSIONS_PER_CHANGE = 4;

    private ChangedMembers() {}

    /**
     * The list may hold some members that did not change. There is none if an import brought keys of its own, or if walking the tables is
     * cheaper. Each page lists all changes anew, whereas a walk passes {@code versions / changes} rows for each of its own.
     */
    static Optional<NavigableSet<MemberKey>> since(DimensionTables tables, long since, long revision, int pageRows) {
        List<Long> highestKey = tables.list(
                SqlFragment.format(
                        """
                select earlier.last_surrogate_key
                from hindsight.revision earlier join hindsight.dimension on dimension.id = earlier.dimension_id
                where dimension.id = %1$s and earlier.number = %2$s and earlier.last_surrogate_key is not null
                  and (select coalesce(sum(versions_added + versions_changed + versions_removed), 0)
                           <= least(greatest(%6$s, sqrt(%4$s * dimension.version_count::numeric)), dimension.version_count / %5$s)
                       from hindsight.revision where dimension_id = %1$s and number > %2$s)
                  and not exists (
                      select from hindsight.revision later left join hindsight.load on load.id = later.load_id and later.followed is null
                      where later.dimension_id = %1$s and later.number > %2$s and later.number <= %3$s
                        and (later.cause = 'REBUILD' or load.mode = 'IMPORT'))
                """,
                        tables.dimensionId(),
                        since,
                        revision,
                        (long) COST_OF_WALKING * pageRows,
                        VERSIONS_PER_CHANGE,
                        FEW_CHANGES),
                (row, number) -> row.getLong(1));
        if (highestKey.isEmpty()) {
            return Optional.empty();
        }
        NavigableSet<MemberKey> members = new TreeSet<>();
        var room = new AtomicLong(MAX_BYTES);
        boolean fit = tables.takeRows(
                SqlFragment.format(
                        """
                select member_key from %2$s where replaced_revision > %4$s
                union all
                select member_key from %1$s where surrogate_key > %5$s
                union all
                select member_key from %3$s where revived_revision > %4$s
                union all
                select member_key from %6$s where written_revision > %4$s
                        union all select member_key from %3$s where %7$s
                """,
                        tables.version(),
                        tables.past(),
                        tables.retired(),
                        since,
                        highestKey.get(0),
                        tables.standingOverwrites(),
                        ForgottenKeys.between(tables, since, revision)
                                .map(ForgottenKeys::areRetiredBetween)
                                .orElse("false")),
                Long.MAX_VALUE,
                row -> {
                    byte[] key = row.getBytes(1);
                    return !members.add(new MemberKey(key)) || room.addAndGet(-BYTES_PER_MEMBER - key.length) >= 0;
                });
        return fit ? Optional.of(members) : Optional.empty();
    }
}
