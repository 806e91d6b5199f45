package dev.hindsight.store.journal;

import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.platform.sort.BlockScanner;
import dev.hindsight.platform.sort.MemberCursor;
import dev.hindsight.platform.sort.MemberRecord;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.Sql;
import dev.hindsight.store.SqlFragment;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Stores a feed's memo for {@code load.skip}, in pages of records in key order. The first load has all of its records there,
 * and each later one those that differ. Dropping the memo loses nothing.
 */
public final class MemoPages {

    /** Only the first page has a context. It tells what the raw hashes were made under, if there are any. */
    public record Page(
            int number, long arrival, int records, @Nullable String context) {}

    private static final int PAGE_BYTES = 400 * 1024;

    private final DimensionTables tables;
    private final int feedId;

    public MemoPages(DimensionTables tables, int feedId) {
        this.tables = tables;
        this.feedId = feedId;
    }

    /** For when stored loads come to say something else, as after an erasure of values. */
    public static void dropAll(DimensionTables tables) {
        tables.update(
                SqlFragment.of("delete from hindsight.fingerprint_page where dimension_id = ?", tables.dimensionId()));
    }

    /** Drops the memos that may still have the keys of members that left before a time. */
    public static void dropBegunBefore(Instant time, DimensionTables tables) {
        tables.update(SqlFragment.format("""
            delete from hindsight.fingerprint_page where dimension_id = %1$s and feed_id in (
                select first.feed_id from hindsight.fingerprint_page first
                join hindsight.load on load.dimension_id = %1$s and load.journaled and load.revision = first.arrival
                where first.dimension_id = %1$s and first.page = 0 and load.effective_at < %2$s)
            """, tables.dimensionId(), SqlFragment.value(Sql.parameter(time))));
    }

    /** Takes out the records of members that the journal no longer has. Each load's pages ask for the members anew. */
    public void remove(Supplier<MemberCursor> members) {
        Map<Long, MemberCursor> byArrival = new HashMap<>();
        for (Page page : pages()) {
            MemberCursor removed = byArrival.computeIfAbsent(page.arrival(), arrival -> members.get());
            if (removed.peek() == null) {
                continue;
            }
            var kept = new ByteWriter();
            int count = 0;
            for (var record = new BlockScanner(content(page)); record.next(); ) {
                if (!record.isAmong(removed)) {
                    record.copyTo(kept);
                    count++;
                }
            }
            if (count < page.records()) {
                tables.update(SqlFragment.format(
                        "update hindsight.fingerprint_page set records = %s, content = %s where %s and page = %s",
                        SqlFragment.value(count),
                        SqlFragment.value(kept.drain()),
                        ofFeed(),
                        SqlFragment.value(page.number())));
            }
        }
    }

    /** Starts afresh, with all the records of a full load. */
    public void replace(long arrival, MemberCursor fingerprints, Optional<String> context) {
        tables.update(SqlFragment.format("delete from hindsight.fingerprint_page where %s", ofFeed()));
        write(0, arrival, fingerprints, context);
    }

    /** Adds the load after the last one that it has. An empty record stands for a member that the load lacks. */
    public void append(long arrival, MemberCursor differences) {
        SqlFragment count = SqlFragment.format("select count(*) from hindsight.fingerprint_page where %s", ofFeed());
        write(tables.list(count, (row, number) -> row.getInt(1)).get(0), arrival, differences, Optional.empty());
    }

    public List<Page> pages() {
        return tables.list(
                SqlFragment.format(
                        "select page, arrival, records, context from hindsight.fingerprint_page where %s order by page",
                        ofFeed()),
                (row, number) -> new Page(row.getInt(1), row.getLong(2), row.getInt(3), row.getString(4)));
    }

    public byte[] content(Page page) {
        SqlFragment query = SqlFragment.format(
                "select content from hindsight.fingerprint_page where %s and page = %s",
                ofFeed(), SqlFragment.value(page.number()));
        return tables.list(query, (row, number) -> row.getBytes(1)).get(0);
    }

    /** A load with no records gets a page too, to show that the memo has it. */
    private void write(int firstPage, long arrival, MemberCursor records, Optional<String> context) {
        var content = new ByteWriter();
        int page = firstPage;
        do {
            int count = 0;
            for (MemberRecord record; content.size() < PAGE_BYTES && (record = records.next()) != null; count++) {
                record.write(content);
            }
            tables.update(SqlFragment.of(
                    "insert into hindsight.fingerprint_page values (?, ?, ?, ?, ?, ?, ?)",
                    tables.dimensionId(),
                    feedId,
                    page,
                    arrival,
                    count,
                    page == 0 ? context.orElse(null) : null,
                    content.drain()));
            page++;
        } while (records.peek() != null);
    }

    private SqlFragment ofFeed() {
        return SqlFragment.of("dimension_id = ? and feed_id = ?", tables.dimensionId(), feedId);
    }
}
