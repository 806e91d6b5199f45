package dev.hindsight.store.revision;

import dev.hindsight.model.value.MemberKey;
import dev.hindsight.model.value.SurrogateKey;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.SqlFragment;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;

/** Finds some of the keys that were retired at a revision. No connection is held while a page of them is handed over. */
public final class RetiredKeySearch {

    private static final int PAGE_KEYS = 5000;

    private final DimensionTables tables;
    private final long revision;

    public RetiredKeySearch(DimensionTables tables, long revision) {
        this.tables = tables;
        this.revision = revision;
    }

    public void retiredAfter(long earlierRevision, Consumer<List<SurrogateKey>> pages) {
        search(SqlFragment.of("retired_revision > ?", earlierRevision), pages);
    }

    /** The members' keys that have been retired since a revision, or for longer. */
    public void retiredBy(long earlierRevision, Collection<MemberKey> members, Consumer<List<SurrogateKey>> pages) {
        if (!members.isEmpty()) {
            search(SqlFragment.members(members).and(SqlFragment.of("retired_revision <= ?", earlierRevision)), pages);
        }
    }

    private void search(SqlFragment condition, Consumer<List<SurrogateKey>> pages) {
        SqlFragment rest = SqlFragment.ALWAYS;
        while (true) {
            List<SurrogateKey> page = tables.list(
                    SqlFragment.format("""
                    select surrogate_key from %1$s
                    where %2$s and retired_revision <= %3$s and (revived_revision is null or revived_revision > %3$s)
                    order by surrogate_key limit %4$s
                    """, tables.retired(), condition.and(rest), revision, PAGE_KEYS),
                    (row, number) -> new SurrogateKey(row.getLong(1)));
            if (!page.isEmpty()) {
                pages.accept(page);
            }
            if (page.size() < PAGE_KEYS) {
                return;
            }
            rest = SqlFragment.of("surrogate_key > ?", page.get(PAGE_KEYS - 1).value());
        }
    }
}
